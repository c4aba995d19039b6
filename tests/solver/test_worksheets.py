"""`solve --file --out` and `check`, from the command line."""

import csv
import json

import openpyxl
import pytest
from sheets import as_csv, as_xlsx

from sumwise.loading import solver_named
from sumwise.worksheets import writing

LOST = "Bo had 24 figs but lost 6. How many are left?"
FORMULA = '=HYPERLINK("x")'


@pytest.fixture
def sheet(tmp_path):
    rows = [["Pupil", "Question", "Answer"], [FORMULA, LOST, 18], ["<b>Di</b>\a", LOST, 30], ["-5", "No numbers", ""]]
    with (tmp_path / "sheet.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return tmp_path / "sheet.csv"


def test_check_gives_verdicts_and_exits_with_1_on_a_disagreement(sumwise, confident, sheet):
    result = sumwise("check", sheet, "--model", confident, "--json")
    lines = [json.loads(line) for line in result.out.splitlines()]
    assert [(line["verdict"], line["answer"]) for line in lines] == [
        ("agrees", "18"),
        ("disagrees", "18"),
        ("no answer given", None),
    ]
    assert (result.status, result.err) == (1, 'Columns: problems "Question"; names "Pupil"; answers "Answer".\n')
    assert "wrong operation (adding instead of subtracting" in sumwise("check", sheet, "--model", confident).out
    assert sumwise("check", "-", "--model", confident, stdin=f"{LOST}\nAnswer: 18".encode()).status == 0


def test_csv_keeps_the_users_columns_and_runs_no_formula(sumwise, confident, sheet, tmp_path):
    sumwise("check", sheet, "--model", confident, "--out", tmp_path / "once.csv")
    sumwise("check", tmp_path / "once.csv", "--model", confident, "--out", tmp_path / "twice.csv")
    assert (tmp_path / "once.csv").read_bytes() == (tmp_path / "twice.csv").read_bytes()
    rows = list(csv.DictReader((tmp_path / "once.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Pupil"] for row in rows] == [f"'{FORMULA}", "<b>Di</b>\a", "-5"]
    assert (rows[1]["Answer"], rows[1]["sumwise_steps"], rows[1]["sumwise_verdict"]) == (
        "30",
        "24 - 6 = 18",
        "disagrees",
    )


def test_xlsx_holds_text_as_text(sumwise, confident, sheet, tmp_path):
    assert sumwise("solve", "--file", sheet, "--model", confident, "--out", tmp_path / "a.xlsx").status == 0
    header, first, *_ = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert (first[0].value, first[0].data_type) == (FORMULA, "s")
    assert {name.value: cell.value for name, cell in zip(header, first, strict=True)}["sumwise_value"] == 18


def test_json_lines_keep_the_users_values(sumwise, confident, tmp_path):
    own = {"id": 7, "text": LOST, "tags": [1.5, {"a": None}]}
    sumwise("solve", "--file", "-", "--model", confident, "--out", tmp_path / "a.jsonl", stdin=json.dumps(own).encode())
    written = json.loads((tmp_path / "a.jsonl").read_text())
    assert (written | own, written["sumwise_answer"]) == (written, "18")


def test_the_answer_key_has_steps_and_escapes_the_text(sumwise, confident, tmp_path):
    sumwise("check", "-", "--model", confident, "--out", tmp_path / "key.html", stdin=f"{LOST}\n<i>?".encode())
    key = (tmp_path / "key.html").read_text("utf-8")
    assert ("24 − 6 = 18" in key, "&lt;i&gt;" in key, "<i>" in key) == (True, True, False)


@pytest.mark.parametrize(
    ("name", "cause"), [("sheet.csv", "overwrite"), ("a.pdf", "End it in"), ("no/a.csv", "folder")]
)
def test_a_bad_out_is_refused(sumwise, confident, sheet, name, cause):
    before = sheet.read_bytes()
    result = sumwise("solve", "--file", sheet, "--model", confident, "--out", sheet.parent / name)
    assert (result.status, cause in result.err, sheet.read_bytes()) == (2, True, before)


def test_a_failed_write_leaves_the_earlier_file(sumwise, confident, sheet, tmp_path, monkeypatch):
    def fill_the_disk(worksheet, rows, file):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setitem(writing.WRITERS, ".csv", fill_the_disk)
    (tmp_path / "a.csv").write_text("earlier")
    assert "No space left" in sumwise("check", sheet, "--model", confident, "--out", tmp_path / "a.csv").err
    assert ((tmp_path / "a.csv").read_text(), len(list(tmp_path.iterdir()))) == ("earlier", 2)


def lines_of(result):
    return [json.loads(line) for line in result.out.splitlines()]


def rows_in(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


CLASS = as_csv(
    ["Question", "Key", "Amy", "Ben"], ["20 + 6", 26, 26, ""], ["24 - 6", 19, 18, 19], ["20 + 6", 26, 25, 26]
)


def test_a_class_has_a_line_for_each_problem_and_pupil_and_a_wrong_key_comes_first(sumwise, confident, monkeypatch):
    solver, asked = solver_named(str(confident)), []
    attempt = solver.attempt
    monkeypatch.setattr(solver, "attempt", lambda texts: asked.extend(texts) or attempt(texts))
    monkeypatch.setattr("sumwise.cli.worksheet.solver_named", lambda model: solver)
    lines = lines_of(sumwise("check", "-", "--json", stdin=CLASS.encode()))
    assert [(line["pupil"], line["verdict"], line["key_verdict"]) for line in lines[:4]] == [
        ("Amy", "agrees", "agrees"),
        ("Ben", "no answer given", "agrees"),
        ("Amy", "unsure", "disagrees"),
        ("Ben", "agrees", "disagrees"),
    ]
    assert (len(lines), asked) == (6, ["20 + 6", "24 - 6"])
    assert sumwise("check", "-", stdin=CLASS.encode()).err.splitlines()[1:3] == [
        'Check the key to [3] "24 - 6": it says 19, and the solver 18.',
        "Amy: 1 agrees, 1 unsure, 1 disagrees.",
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_the_results_of_a_class_can_be_checked_again(sumwise, confident, tmp_path, suffix):
    out = tmp_path / f"a{suffix}"
    first = sumwise("check", "-", "--model", confident, "--json", "--out", out, stdin=CLASS.encode())
    again = sumwise("check", out, "--model", confident, "--json")
    assert [line | {"id": 0} for line in lines_of(again)] == [line | {"id": 0} for line in lines_of(first)]


def test_a_format_that_rounds_makes_no_wrong_mark(sumwise, confident):
    table = [
        ["Question", "Answer"],
        ["5 ÷ 2", (2.5, "0")],
        ["1 ÷ 3", (1 / 3, "0.0")],
        ["6 ÷ 2", (2.6, "0")],
        ["5 ÷ 2", (2.54, "0.0")],
    ]
    lines = lines_of(sumwise("check", "-", "--model", confident, "--json", stdin=as_xlsx(Sums=table)))
    assert [line["verdict"] for line in lines] == ["agrees", "agrees", "unsure", "unsure"]


def test_no_cell_of_a_csv_opens_as_a_date(sumwise, confident, tmp_path):
    content = as_csv(["Question", "Answer", "Set"], ["2 ÷ 3", "2/3", "2026-10-06"], ["27 ÷ 2", "13.5", "3-4"])
    sumwise("check", "-", "--model", confident, "--out", tmp_path / "a.csv", stdin=content.encode())
    third, half = rows_in(tmp_path / "a.csv")
    assert (third["Answer"], third["Set"], half["Set"], half["sumwise_answer"]) == (
        "'2/3",
        "2026-10-06",
        "'3-4",
        "13.5",
    )
    assert (third["sumwise_answer"], third["sumwise_expression"]) == ("2/3 (about 0.666667)", "'2 / 3")
    assert lines_of(sumwise("check", tmp_path / "a.csv", "--model", confident, "--json"))[0]["given"] == "2/3"


def test_hidden_columns_stay_hidden_and_formats_are_kept(sumwise, confident, tmp_path):
    def hide(book):
        book["Sums"].column_dimensions.group("B", "C", hidden=True)

    content = as_xlsx(
        hide, Sums=[["Question", "Answer", "Note", "Your answer"], ["1 ÷ 4", 0.9876, "secret", (0.25, "0%")]]
    )
    sumwise("check", "-", "--model", confident, "--out", tmp_path / "a.xlsx", stdin=content)
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [sheet.column_dimensions[letter].hidden for letter in "ABCD"] == [False, True, True, False]
    assert (sheet["C2"].value, sheet["D2"].value, sheet["D2"].number_format) == ("secret", 0.25, "0%")
    for name in ("a.csv", "a.jsonl", "a.html"):
        said = sumwise("check", "-", "--model", confident, "--out", tmp_path / name, stdin=content).err
        written = (tmp_path / name).read_text("utf-8")
        assert ("secret" in written, "0.9876" in written, "left out" in said) == (False, False, name != "a.html")


def test_a_cell_too_long_for_excel_goes_on_in_another_tab(sumwise, confident, tmp_path):
    long = "".join(map(str, range(15_000)))
    content = json.dumps({"text": LOST, "notes": long}).encode()
    sumwise("solve", "--file", "-", "--model", confident, "--out", tmp_path / "a.xlsx", stdin=content)
    results, rest = openpyxl.load_workbook(tmp_path / "a.xlsx")
    start, pointer = results["B2"].value.split(" ", 1)
    assert (start + "".join(next(rest.values)), rest.title in pointer) == (long, True)


@pytest.mark.parametrize("command", [("check", "a.csv", "b.csv"), ("solve", "--file", "a.csv", "--file", "b.csv")])
def test_a_second_file_is_not_passed_over(sumwise, command):
    result = sumwise(*command)
    assert (result.status, "b.csv would be skipped" in result.err) == (2, True)

"""`solve --file --out` and `check`, from the command line."""

import csv
import json

import openpyxl
import pytest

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
    assert (result.status, result.err) == (1, "")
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

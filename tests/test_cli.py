import json

import pytest
import toys

from sumwise.bundle import TrainingRecord
from sumwise.data.rows import Row
from sumwise.evaluation.overlap import trained_on

LOST = "Bo had 24 figs but lost 6. How many are left?"


def test_shows_the_answer_and_its_steps(sumwise, trained):
    result = sumwise("solve", *LOST.split(), "--model", trained)
    assert result.status == 0
    assert ": 18\n  1. 24 - 6 = 18\n" in result.out


def test_reads_standard_input(sumwise, trained):
    for arguments in (["-"], ["--file", "-"]):
        assert (
            json.loads(sumwise("solve", *arguments, "--model", trained, "--json", stdin=LOST.encode()).out)["value"]
            == 18
        )


def test_a_problem_may_begin_with_a_minus_sign(sumwise, trained):
    result = sumwise("solve", "-4 figs and 6. How many?", "--model", trained, "--json")
    assert json.loads(result.out)["quantities"][0]["value"] == "-4"


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("How many?", "No numbers"), ("1 " * 2000, "limit")])
def test_a_refused_problem_exits_with_1(sumwise, trained, text, cause):
    result = sumwise("solve", text, "--model", trained)
    assert (result.status, cause in result.out) == (1, True)


@pytest.mark.parametrize(
    "arguments", [[], [LOST, "--file", "a"], [LOST, "--jsn"], ["--file", "nowhere.txt"], [LOST, "--out", "a.csv"]]
)
def test_a_wrong_call_exits_with_2(sumwise, arguments):
    result = sumwise("solve", *arguments)
    assert (result.status, result.out, result.err[:6]) == (2, "", "Error:")


def test_a_file_gives_a_line_for_each_row_in_order(sumwise, trained, tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text("\n".join([json.dumps({"id": "x", "text": LOST}), "{oops", json.dumps({"text": "none"})]))
    result = sumwise("solve", "--file", path, "--model", trained, "--json")
    lines = [json.loads(line) for line in result.out.splitlines()]
    assert result.status == 0
    assert [(line["id"], line["answer"]) for line in lines] == [("x", "18"), ("2", None), ("3", None)]
    assert lines[1]["reason"] == "Row 2: the line is not valid JSON."


def test_users_text_stays_text(sumwise, trained):
    result = sumwise("solve", "--file", "-", "--model", trained, stdin=f"[bold]\x1b[2J[/x] {LOST}".encode())
    assert "[bold]\ufffd[2J[/x]" in result.out


def test_evaluate_counts_every_row_and_writes_predictions(sumwise, trained, tmp_path):
    rows = [
        {"text": LOST, "equation": "24 - 6"},
        {"text": LOST, "answer": 18.4},
        {"text": "No numbers here", "equation": "1 + 2 + 3"},
    ]
    data, out = toys.write_jsonl(tmp_path / "a.jsonl", rows), tmp_path / "predictions.jsonl"
    result = sumwise("evaluate", "--data", data, "--model", trained, "--json", "--out", out)
    scores = json.loads(result.out)
    assert (scores["rows"], scores["correct"], scores["refused"], result.err) == (3, 1, 1, "")
    assert {steps: tally["accuracy"] for steps, tally in scores["by_steps"].items()} == {"1": 1, "2": 0, "unknown": 0}
    assert [json.loads(line)["correct"] for line in out.read_text().splitlines()] == [True, False, False]
    assert "would overwrite" in sumwise("evaluate", "--data", data, "--model", trained, "--out", data).err


def test_evaluate_warns_about_training_data(sumwise, trained, toy_file):
    result = sumwise("evaluate", "--data", toy_file, "--model", trained)
    assert "100.0% right, 60 of 60" in result.out
    assert "has trained on toys.jsonl" in result.err


@pytest.mark.parametrize(
    ("trained_data", "source", "data", "split", "warns"),
    [
        ("english", "paramawps", "mawps", "test", True),
        ("english", "gsm8k", "gsm8k", "all", True),
        ("english", "gsm8k", "suite/gsm8k", "validation", False),
        ("english", "mawps-2373", "svamp", "test", False),
        ("svamp", "svamp", "asdiv-a", "test", True),
        ("mawps", "mawps", "mawps/0", "test", False),
        ("mawps", "mawps", "mawps/1", "test", True),
        ("chinese", "math23k", "suite-zh/math23k", "test", False),
        ("chinese", "math23k", "math23k", "test", True),
    ],
)
def test_overlap_knows_which_sets_hold_which(trained_data, source, data, split, warns):
    record = TrainingRecord.model_construct(data=trained_data, sources={source: 1})
    scored = Row("1", "", data.removeprefix("suite/").removeprefix("suite-zh/").partition("/")[0], "")
    assert bool(trained_on([record], data, split, [scored])) is warns

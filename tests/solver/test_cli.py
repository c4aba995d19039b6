import json

import pytest

LOST = "Bo had 24 figs but lost 6. How many are left?"


def test_shows_the_answer_and_its_steps(sumwise, confident):
    result = sumwise("solve", *LOST.split(), "--model", confident)
    assert result.status == 0
    assert ": 18\n  1. 24 - 6 = 18\n" in result.out


def test_reads_standard_input(sumwise, confident):
    for arguments in (["-"], ["--file", "-"]):
        assert (
            json.loads(sumwise("solve", *arguments, "--model", confident, "--json", stdin=LOST.encode()).out)["value"]
            == 18
        )


def test_a_problem_may_begin_with_a_minus_sign(sumwise, confident):
    result = sumwise("solve", "-4 figs and 6. How many?", "--model", confident, "--json")
    assert json.loads(result.out)["quantities"][0]["value"] == "-4"


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("How many?", "No numbers"), ("1 " * 2000, "limit")])
def test_a_refused_problem_exits_with_1(sumwise, confident, text, cause):
    result = sumwise("solve", text, "--model", confident)
    assert (result.status, cause in result.out) == (1, True)


@pytest.mark.parametrize(
    "arguments", [[], [LOST, "--file", "a"], [LOST, "--jsn"], ["--file", "nowhere.txt"], [LOST, "--out", "a.csv"]]
)
def test_a_wrong_call_exits_with_2(sumwise, arguments):
    result = sumwise("solve", *arguments)
    assert (result.status, result.out, result.err[:6]) == (2, "", "Error:")


def test_a_file_gives_a_line_for_each_row_in_order(sumwise, confident, tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text("\n".join([json.dumps({"id": "x", "text": LOST}), "{oops", json.dumps({"text": "none"})]))
    result = sumwise("solve", "--file", path, "--model", confident, "--json")
    lines = [json.loads(line) for line in result.out.splitlines()]
    assert result.status == 0
    assert [(line["id"], line["answer"]) for line in lines] == [("x", "18"), ("2", None), ("3", None)]
    assert lines[1]["reason"] == "Row 2: the line is not valid JSON."


def test_users_text_stays_text(sumwise, confident):
    result = sumwise("solve", "--file", "-", "--model", confident, stdin=f"[bold]\x1b[2J[/x] {LOST}".encode())
    assert "[bold]\ufffd[2J[/x]" in result.out

"""The command in a process of its own, when its input or its surroundings go wrong."""

import json
import os
import signal
from pathlib import Path

import fuzzing
import pytest
from processes import CRAMPED, LOST, MODEL, finish, start


def sheet(rows):
    header = '<row><c t="inlineStr"><is><t>text</t></is></c></row>'
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    return fuzzing.with_sheet(f"<worksheet {space}><sheetData>{header}{rows}</sheetData></worksheet>".encode())


@pytest.fixture
def long_file(tmp_path):
    (tmp_path / "long.txt").write_text(f"{LOST}\n" * 2000)
    return tmp_path / "long.txt"


HOSTILE = {
    "deep.json": (lambda: "[" * 10**6, 2, "nested too deeply"),
    "deep.jsonl": (lambda: json.dumps({"text": LOST}) + '\n{"text": ' + "[" * 10**5, 0, "not valid JSON"),
    "deep.xml": (lambda: "<a>" * 10**5 + f"<text>{LOST}</text>" + "</a>" * 10**5, 0, "24 - 6"),
    "entities.xml": (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', 2, "XML entities"),
    "equations.csv": (lambda: f"text,equation\n{LOST},{'(' * 10**6}\n{LOST},{'9^' * 140}9\n", 0, "24 - 6"),
    "exponent.jsonl": (lambda: f'{{"text": "{LOST}", "answer": 1e999999999}}\n' * 2, 0, "24 - 6"),
    "characters.txt": (lambda: "1 " * 10**6, 0, "the limit is 2,000"),
    "accents.txt": (lambda: "a" + "\u0301\u0316" * 10**6, 0, "the limit is 2,000"),
    "quantities.txt": (lambda: "Bo has " + "7 figs, " * 30 + "and 7 pears. How many?", 0, "the limit is 20"),
    "digits.txt": (lambda: f"What is 2 + {'9' * 101}?", 0, "100"),
    "tokens.txt": (lambda: "Bo has 2 " + "z q " * 400 + "?", 0, "tokens long"),
    "line.txt": (lambda: "a" * (50 * 10**6 + 1), 2, "limit of 50 MB"),
    "columns.csv": (lambda: "text" + "," * 10**6 + f"\n{LOST}\n", 2, "16,384 columns"),
    "keys.jsonl": (lambda: "".join(f'{{"text": "a", "{key}": 1}}\n' for key in range(20_000)), 2, "16,384 columns"),
    "flawed.xlsx": (lambda: sheet('<row>\v<c x=">" r="XFD6000"><v>1</v></c></row>'), 2, "damaged XLSX"),
    "stray.xlsx": (lambda: sheet('<row><c r="XFD6000"><v>1</v></c></row>'), 2, "5,000,000 cells"),
    "unplaced.xlsx": (lambda: sheet(f'<row r="6000">{"<c><v>1</v></c>" * 16_000}</row>'), 2, "5,000,000 cells"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_an_input_past_a_limit_is_refused_by_name(tmp_path, name):
    make, expected_status, words = HOSTILE[name]
    content = make()
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    status, said = finish(start("solve", "--file", tmp_path / name, "--model", MODEL, "--json"))
    assert (status, words in said) == (expected_status, True), said[:300]


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_closed_pipe_ends_the_job_quietly(long_file, flags):
    with start("solve", "--file", long_file, "--model", MODEL, *flags) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


def test_closed_standard_streams_are_empty_ones(tmp_path):
    (tmp_path / "a.txt").write_text(LOST)
    closing = "sys.stdin = sys.stdout = sys.stderr = None"
    process = start("solve", "--file", "a.txt", "--out", "a.csv", "--model", MODEL, before=closing, cwd=tmp_path)
    assert finish(process) == (0, "")
    assert "24 - 6" in (tmp_path / "a.csv").read_text("utf-8")


def test_ctrl_c_leaves_the_earlier_output(long_file):
    out = long_file.with_name("out.xlsx")
    out.write_text("earlier")
    heeding = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start("solve", "--file", long_file, "--model", MODEL, "--json", "--out", out, before=heeding)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert finish(process)[0] == 130
    assert (out.read_text(), len(list(out.parent.iterdir()))) == ("earlier", 2)


def test_ctrl_c_during_the_imports():
    interrupting = (
        "import _thread, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "sys.addaudithook(lambda event, about: event == 'import' and about[0] == 'numpy' and _thread.interrupt_main())"
    )
    assert finish(start("solve", LOST, before=interrupting)) == (130, "")


def test_a_kill_leaves_the_earlier_output_and_the_next_run_clears_up(long_file):
    out = long_file.with_name("out.csv")
    out.write_text("earlier")
    with start("solve", "--file", long_file, "--model", MODEL, "--json", "--out", out) as process:
        process.stdout.readline()
        process.kill()
    assert out.read_text() == "earlier"
    long_file.write_text(LOST)
    assert finish(start("solve", "--file", long_file, "--model", MODEL, "--out", out))[0] == 0
    assert len(list(out.parent.iterdir())) == 2


@pytest.mark.parametrize(("suffix", "rows"), [(".csv", 99), (".html", 99), (".xlsx", 99), (".xlsx", 1)])
def test_a_write_that_runs_out_of_room_leaves_the_earlier_output(tmp_path, suffix, rows):
    (tmp_path / "a.txt").write_text(f"{LOST}\n" * rows)
    (out := tmp_path / f"out{suffix}").write_text("earlier")
    process = start("solve", "--file", "a.txt", "--out", out, "--model", MODEL, before=CRAMPED, cwd=tmp_path)
    assert finish(process) == (2, "Error: File too large.\n")
    assert (out.read_text(), len(list(tmp_path.iterdir()))) == ("earlier", 2)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
def test_a_full_standard_output_is_reported_once():
    filling = "os.dup2(os.open('/dev/full', os.O_WRONLY), 1)"
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    assert finish(start("--version", before=filling, env=buffered)) == (2, "Error: No space left on device.\n")


def test_solving_needs_neither_a_home_nor_utf_8():
    # A home that is no folder cannot be written to, even by root.
    plain = {"HOME": os.devnull, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    status, said = finish(start("solve", "有24个梨，吃了½，还剩多少个？".encode(), env=os.environ | plain))
    assert (status, said.splitlines()[0]) == (0, "Answer: 12")


def test_piped_chinese_survives_a_western_code_page(tmp_path):
    as_on_windows = "sys.stdout.reconfigure(encoding='cp1252'); sys.stderr.reconfigure(encoding='cp1252')"
    (tmp_path / "a.txt").write_text(text := "有24个梨，吃了6个，还剩多少个？", "utf-8")
    assert text in finish(start("solve", "--file", "a.txt", before=as_on_windows, cwd=tmp_path))[1]
    assert "作业.txt" in finish(start("solve", "--file", "作业.txt", before=as_on_windows, cwd=tmp_path))[1]


@pytest.mark.parametrize("command", ["check", "export"])
def test_a_required_argument_that_is_left_out_is_named(sumwise, command):
    result = sumwise(command)
    assert (result.status, "Missing" in result.err) == (2, True)

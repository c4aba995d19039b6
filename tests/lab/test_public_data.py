"""Fetching and reading the public sets. The rows here are made up, in each set's layout."""

import csv
import hashlib
import json
import threading
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyarrow
import pytest
import toys
from pyarrow import parquet

from sumwise.errors import SumwiseError
from sumwise.expr import to_infix
from sumwise.lab.data.catalog import KNOWN_SETS, open_data
from sumwise.lab.data.corpora import english as corpus
from sumwise.lab.data.corpora.english import protected_translations
from sumwise.lab.data.corpora.suite import FROZEN_IDS, frozen_ids
from sumwise.lab.data.equations.examples import to_example
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.sources import formats, gsm8k, mirror
from sumwise.lab.data.sources.word_pairs import CATEGORY_FILE, PAIR_FILES

(NOISE_FILE,) = KNOWN_SETS["noise"].files
NOISE = json.dumps(
    [["a-1", "X = 4 + 5", "9", "Addition", "Al has 4 figs , 2 hats and 5 figs . How many figs ?"]]
).encode()


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback stand-in for the host, with an empty cache."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests.append(self.path)
            self.send_response(served.status)
            self.send_header("Content-Length", str(len(served.body)))
            self.end_headers()
            self.wfile.write(served.body)

    served = HTTPServer(("127.0.0.1", 0), Handler)
    served.requests, served.status, served.body = [], 200, NOISE
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.delenv("SUMWISE_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(mirror, "HOST", f"http://127.0.0.1:{served.server_port}")
    monkeypatch.setattr(mirror.pooch, "os_cache", lambda name: tmp_path / "cache")
    pin = mirror.pins()[NOISE_FILE]._replace(sha256=hashlib.sha256(NOISE).hexdigest())
    monkeypatch.setitem(mirror.pins(), NOISE_FILE, pin)
    yield served
    served.shutdown()
    served.server_close()


def test_downloads_once_from_the_pinned_commit(server, sumwise):
    fetched = sumwise("data", "fetch", "noise")
    assert (fetched.status, "100%" in fetched.err) == (0, True)
    assert "n0 + n2 = 9" in sumwise("data", "inspect", "noise").out
    assert server.requests == ["/chaochun/nlu-mwp-noise-dataset/058fa812bc5be34e3e26984b4ed2a1a0e3d2a282/nlunds1.json"]
    listed = [line.split()[:2] for line in sumwise("data").out.splitlines()]
    assert ["noise", "yes"] in listed
    assert ["svamp", "no"] in listed


def test_a_damaged_cache_is_fetched_again(server):
    mirror.fetch(NOISE_FILE).write_bytes(b"cut")
    assert mirror.fetch(NOISE_FILE).read_bytes() == NOISE


@pytest.mark.parametrize(("status", "body", "cause"), [(200, b"other", "sha256"), (404, b"", "Could not download")])
def test_a_failed_download_leaves_nothing(server, sumwise, tmp_path, status, body, cause):
    server.status, server.body = status, body
    result = sumwise("data", "fetch", "noise")
    assert (result.status, cause in result.err) == (2, True)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_sumwise_data_replaces_the_download(server, monkeypatch, tmp_path):
    monkeypatch.setenv("SUMWISE_DATA", str(tmp_path))
    with pytest.raises(SumwiseError, match="is missing"):
        open_data("noise").rows("all")
    (tmp_path / NOISE_FILE).parent.mkdir(parents=True)
    (tmp_path / NOISE_FILE).write_bytes(b"<html>")
    with pytest.raises(SumwiseError, match="cannot be read"):
        open_data("noise").rows("all")
    (tmp_path / NOISE_FILE).write_bytes(NOISE)
    assert open_data("noise").rows("all")[0].answer == 9
    assert server.requests == []


def test_exactly_the_files_in_use_are_pinned():
    assert {file for data in KNOWN_SETS.values() for file in data.files} | {
        *PAIR_FILES.values(),
        CATEGORY_FILE,
    } == mirror.pins().keys()


def write_csv(path, *rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def test_athena_csv(tmp_path):
    header = ["Text", "Numbers", "Equation", "Answer"]
    path = write_csv(tmp_path / "a.csv", header, ["What is 3.0 % of 70.0 ?", "3.0 70.0", "n1 * n0 * x0_01", "2.1"])
    (row,) = formats.athena_csv(path, "mawps")
    assert to_infix(to_example(row).gold) == "n1 * n0"


def test_gsm8k_steps_become_one_equation_and_further_problems(tmp_path):
    question = "Al picks 48 figs, and Bo picks 3 times that. How many do both pick?"
    steps = ["Bo picks <<48*3=144>>144", "Both pick <<48+144=192>>192"]
    path = toys.write_jsonl(tmp_path / "a.jsonl", [{"question": question, "answer": "\n".join([*steps, "#### 192"])}])
    (whole,) = gsm8k.problems(path, "gsm8k")
    assert to_infix(to_example(whole).gold) == "n0 + n0 * n1"

    socratic = f"How many does Bo pick? ** {steps[0]}\nAnd both? ** {steps[1]}\n#### 192"
    parquet.write_table(pyarrow.table({"question": [question], "answer": [socratic]}), tmp_path / "a.parquet")
    (part,) = gsm8k.sub_questions(tmp_path / "a.parquet", "gsm8k-steps")
    assert (part.text[-28:], part.answer, part.story) == ("that. How many does Bo pick?", 144, whole.story)


def test_mathwell_code_is_parsed_and_never_run(tmp_path):
    path = write_csv(
        tmp_path / "a.csv",
        ["question", "solution", "answer", "accuracy", "solvability"],
        ["a", "def solution():\n    x = 3\n    y = x * 4\n    return y", "12", "1.0", "1"],
        ["b", "def solution():\n    return exit(1)", "1", "1.0", "1"],
        ["c", "", "1", "0.0", "1"],
    )
    assert [row.equation and to_infix(row.equation) for row in formats.mathwell(path, "mathwell")] == ["3 * 4", None]


def test_edumath_keeps_problems_with_one_worked_answer(tmp_path):
    path = write_csv(
        tmp_path / "a.csv",
        ["question", "solution", "accuracy", "solvability"],
        ["How much?", "7 ÷ 2 = $3.50\nThe final answer is $3.50.", "1", "1"],
        ["How many, and how many over?", "7 ÷ 2 = 3\nThe final answer is 3 with 1 over.", "1", "1"],
    )
    assert [row.answer for row in formats.edumath(path, "edumath")] == [Fraction(7, 2)]


def test_the_suite_is_frozen():
    """Released models trained on everything else, so a changed suite would no longer be held out from them."""
    frozen = json.dumps(json.loads(FROZEN_IDS.read_text()), sort_keys=True)
    assert hashlib.sha256(frozen.encode()).hexdigest()[:16] == "4edc437bc1116532"


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("svamp", (3056, 1000)), ("asdiv-a", (979, 238)), ("mawps", (1532, 383)), ("svamp-1n", (3699, 357))],
)
def test_benchmarks_have_their_published_sizes(public_data, name, sizes):
    train, validation, test = map(open_data(name).rows, ("train", "validation", "test"))
    assert (len(train) + len(validation), len(test)) == sizes


def test_the_corpus_shares_nothing_with_held_out_data(public_data, monkeypatch):
    # The project's own rows take most of the time, and cannot have a public row's story or id.
    for name in ("WRITTEN", "GENERATED"):
        monkeypatch.setattr(corpus, name, DataSet(name, {"all": list}))
    # Checking the supplements takes a minute, so two rows stand for them: one retells a held-out story.
    stories = [min(frozen_ids("gsm8k", "validation")), "new"]
    added = [
        Row(story, f"A yak called {story} knits 3 quilts of 9 patches apiece.", "added", story) for story in stories
    ]
    monkeypatch.setattr(corpus, "ENGLISH_SUPPLEMENTS", [DataSet("added", {"all": lambda: added})])
    training = open_data("english").rows("train")
    assert [row for row in training if row.source == "added"] == added[1:]
    validation, test = map(open_data("suite").rows, ("validation", "test"))
    assert not {row.story for row in validation} & {row.story for row in test}
    assert not {row.story for row in training} & {row.story for row in validation + test}
    assert not {row.id for row in training + validation + test} & protected_translations()
    assert not {row.source for row in training} & {"asdiv-a", "mathwell", "edumath", "svamp"}

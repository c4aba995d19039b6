"""`sumwise evaluate`."""

import json

import pytest
import toys

from sumwise.bundle import TrainingRecord
from sumwise.lab.data.rows import Row
from sumwise.lab.evaluation.overlap import trained_on

LOST = "Bo had 24 figs but lost 6. How many are left?"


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
        ("english", "gsm8k", "gsm8k-aug", "all", True),
        ("english", "gsm8k", "mathcamps", "all", False),
        ("english", "tinygsm", "suite/gsm8k", "validation", False),
        ("tinygsm", "tinygsm", "suite/gsm8k", "validation", True),
        ("chinese", "ccf", "suite-zh/ape210k", "validation", False),
        ("ccf", "ccf", "math23k", "test", True),
        ("dqgf", "dqgf", "unbiasedmwp", "test", True),
    ],
)
def test_overlap_knows_which_sets_hold_which(trained_data, source, data, split, warns):
    record = TrainingRecord.model_construct(data=trained_data, sources={source: 1})
    scored = Row("1", "", data.removeprefix("suite/").removeprefix("suite-zh/").partition("/")[0], "")
    assert bool(trained_on([record], data, split, [scored])) is warns

"""What the bundled models say of 200 of the project's model-written problems, right or wrong.

Only new weights or a new text reading may change these. None is a close call, since CPUs round differently.
"""

import json
from pathlib import Path

import pytest

import sumwise

PINNED = Path(__file__).parents[1] / "fixtures" / "predictions.jsonl"


def test_the_bundled_models_predict_what_they_did():
    pinned = [json.loads(line) for line in PINNED.read_text("utf-8").splitlines()]
    solutions = sumwise.load().solve(row["text"] for row in pinned)
    assert [(one.status, one.expression, one.answer) for one in solutions] == [
        (row["status"], row["expression"], row["answer"]) for row in pinned
    ]
    assert [one.confidence for one in solutions] == pytest.approx([row["confidence"] for row in pinned], abs=0.1)

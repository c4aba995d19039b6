"""What the bundled models say of 200 of the project's model-written problems, right or wrong.

Only new weights or a new text reading may change these. Eight-bit inputs magnify rounding, which differs between CPUs
and between versions of ONNX Runtime: those before 1.30 change three rows. So a few may differ.
"""

import json
from pathlib import Path

import sumwise

PINNED = Path(__file__).parents[1] / "fixtures" / "predictions.jsonl"


def is_as_pinned(solution, row):
    is_same = all(getattr(solution, name) == row[name] for name in ("status", "expression", "answer"))
    return is_same and abs(solution.confidence - row["confidence"]) <= 0.1


def test_the_bundled_models_predict_what_they_did():
    pinned = [json.loads(line) for line in PINNED.read_text("utf-8").splitlines()]
    solutions = sumwise.load().solve(row["text"] for row in pinned)
    changed = [row["text"] for row, solution in zip(pinned, solutions, strict=True) if not is_as_pinned(solution, row)]
    assert len(changed) <= 5, changed

import random

import pytest

from sumwise.expansion.thresholds import sigmoid
from sumwise.lab.evaluation.calibration import fit_calibration
from sumwise.solving.confidence import calibrated


def test_calibration_corrects_an_overconfident_model():
    chance = random.Random(0)
    logits = [chance.uniform(-4, 12) for _ in range(4000)]
    probabilities, right = [sigmoid(x) for x in logits], [chance.random() < sigmoid(x / 2 - 1) for x in logits]
    fitted = fit_calibration(probabilities, right)
    assert (fitted.slope, fitted.intercept) == pytest.approx((0.5, -1), abs=0.1)
    solved = [
        hit
        for probability, hit in zip(probabilities, right, strict=True)
        if calibrated(probability, fitted) >= fitted.threshold
    ]
    assert 0.95 <= sum(solved) / len(solved) < 0.955


@pytest.mark.parametrize("right", [[], [True] * 5, [True, False] * 50])
def test_little_or_poor_evidence_gives_no_threshold(right):
    assert fit_calibration([0.9] * len(right), right).threshold is None


def test_a_threshold_takes_more_rows_than_luck_could_get_right():
    few, enough = (fit_calibration([0.99] * rows, [True] * rows) for rows in (28, 29))
    assert (few.threshold, enough.threshold is None) == (None, False)


@pytest.mark.parametrize("rows", [5, 20, 100])
def test_a_few_right_answers_do_not_give_certainty(rows):
    fitted = fit_calibration([0.999999] * rows, [True] * rows)
    assert calibrated(0.999999, fitted) == pytest.approx((rows + 1) / (rows + 2), abs=0.02)

"""Fitting a model's confidence to validation rows, and choosing what counts as solved."""

import math
from collections.abc import Sequence

import numpy as np

from sumwise.bundle import Calibration
from sumwise.solving.confidence import bounded_logit, calibrated

# Both leave room for problems from elsewhere, where the aims are 90% and under 10%.
_WANTED_PRECISION = 0.95
_MOST_WRONGLY_SOLVED = 0.08
# Fewer solved problems than this cannot show that precision.
LEAST_SOLVED = 20


def fit_calibration(probabilities: Sequence[float], right: Sequence[bool]) -> Calibration:
    """From the best prediction's probability on each validation problem, and whether it was right."""
    if not probabilities:
        return Calibration()
    slope, intercept = _logistic_fit(
        np.array([bounded_logit(probability) for probability in probabilities]), np.array(right, float)
    )
    curve = Calibration(slope=slope, intercept=intercept)
    ranked = sorted(zip(probabilities, right, strict=True), reverse=True)
    precisions = np.cumsum([is_right for _, is_right in ranked]) / np.arange(1, len(ranked) + 1)
    # A threshold cannot part equal probabilities.
    last_of_its_value = np.diff([probability for probability, _ in ranked], append=-1) < 0
    reliable = np.flatnonzero((precisions >= _WANTED_PRECISION) & last_of_its_value)
    if not reliable.size or reliable[-1] + 1 < LEAST_SOLVED:
        return curve
    # On easy validation data every answer may pass, but one that is likelier wrong than right is never solved.
    threshold = max(0.5, calibrated(ranked[reliable[-1]][0], curve))
    return curve.model_copy(update={"threshold": threshold})


def raised_for_unanswerable(calibration: Calibration, probabilities: Sequence[float]) -> Calibration:
    """With its threshold raised, if need be, above nearly all of these probabilities of texts that have no answer."""
    if calibration.threshold is None or len(probabilities) < LEAST_SOLVED:
        return calibration
    first_held_back = sorted(probabilities, reverse=True)[int(_MOST_WRONGLY_SOLVED * len(probabilities))]
    least = math.nextafter(calibrated(first_held_back, calibration), math.inf)
    return calibration.model_copy(update={"threshold": max(calibration.threshold, least)})


def _logistic_fit(logits: np.ndarray, right: np.ndarray) -> tuple[float, float]:
    """Bound-optimisation steps, which cannot diverge. A weak prior keeps small or one-sided samples finite."""
    features = np.stack([logits, np.ones_like(logits)], axis=1)
    prior = np.array([1.0, 0.0])
    step = np.linalg.inv(features.T @ features / 4 + np.eye(2))
    weights = prior.copy()
    for _ in range(500):
        predicted = (1 + np.tanh(features @ weights / 2)) / 2
        weights -= step @ (features.T @ (predicted - right) + weights - prior)
    return max(float(weights[0]), 0.01), float(weights[1])

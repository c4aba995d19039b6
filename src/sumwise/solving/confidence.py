"""Turning a model's own belief into a calibrated chance (Platt scaling), and choosing what counts as solved."""

import math
from collections.abc import Sequence

import numpy as np

from sumwise.bundle import Calibration
from sumwise.search.thresholds import logit, sigmoid

# Both leave room for problems from elsewhere, where the aims are 90% and under 10%.
_WANTED_PRECISION = 0.95
_MOST_WRONGLY_SOLVED = 0.08
# Fewer solved problems than this cannot show that precision.
LEAST_SOLVED = 20
_CERTAINTY = 1 - 1e-9


def _logit(share: float) -> float:
    return logit(min(max(share, 1 - _CERTAINTY), _CERTAINTY))


def calibrated(share: float, calibration: Calibration) -> float:
    return sigmoid(calibration.slope * _logit(share) + calibration.intercept)


def fit_calibration(shares: Sequence[float], right: Sequence[bool]) -> Calibration:
    """From the best guess's share on each validation problem, and whether that guess was right."""
    if not shares:
        return Calibration()
    slope, intercept = _logistic_fit(np.array([_logit(share) for share in shares]), np.array(right, float))
    curve = Calibration(slope=slope, intercept=intercept)
    ranked = sorted(zip(shares, right, strict=True), reverse=True)
    precisions = np.cumsum([is_right for _, is_right in ranked]) / np.arange(1, len(ranked) + 1)
    # A threshold cannot part equal shares.
    last_of_its_share = np.diff([share for share, _ in ranked], append=-1) < 0
    reliable = np.flatnonzero((precisions >= _WANTED_PRECISION) & last_of_its_share)
    if not reliable.size or reliable[-1] + 1 < LEAST_SOLVED:
        return curve
    # On easy validation data every answer may pass, but one that is likelier wrong than right is never solved.
    threshold = max(0.5, calibrated(ranked[reliable[-1]][0], curve))
    return curve.model_copy(update={"threshold": threshold})


def wary_of(calibration: Calibration, shares: Sequence[float]) -> Calibration:
    """With its threshold raised, if need be, above nearly all of these shares of texts that have no answer."""
    if calibration.threshold is None or len(shares) < LEAST_SOLVED:
        return calibration
    first_held_back = sorted(shares, reverse=True)[int(_MOST_WRONGLY_SOLVED * len(shares))]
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

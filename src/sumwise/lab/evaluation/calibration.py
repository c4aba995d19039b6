"""Fitting a model's confidence to validation rows, and choosing what counts as solved."""

import math
from collections.abc import Sequence

import numpy as np

from sumwise.bundle import Calibration
from sumwise.solving.confidence import bounded_logit, calibrated

# Both leave room for problems from elsewhere, where the aims are 90% and under 10%.
_WANTED_PRECISION = 0.95
_MOST_WRONGLY_SOLVED = 0.08
# A few rows reach any precision by luck. So this one must be shown, at this level of significance: that takes 29.
_SURE_PRECISION, _SIGNIFICANCE = 0.9, 0.05
# To fit a curve to, or to raise a threshold for.
LEAST_ROWS = 20

# For want of evidence. It keeps answers in their order, but calls none solved, and none likelier right than wrong.
UNCALIBRATED = Calibration(slope=0.1, intercept=-0.1 * bounded_logit(1))


def fit_calibration(probabilities: Sequence[float], right: Sequence[bool]) -> Calibration:
    """From the best prediction's probability on each validation problem, and whether it was right."""
    from scipy.stats import binom  # slow to import, and scoring alone has no use for it

    if not probabilities:
        return Calibration()
    slope, intercept = _logistic_fit(
        np.array([bounded_logit(probability) for probability in probabilities]), np.array(right, float)
    )
    curve = Calibration(slope=slope, intercept=intercept)
    ranked = sorted(zip(probabilities, right, strict=True), reverse=True)
    hits, solved = np.cumsum([is_right for _, is_right in ranked]), np.arange(1, len(ranked) + 1)
    is_precise = (hits / solved >= _WANTED_PRECISION) & (binom.sf(hits - 1, solved, _SURE_PRECISION) <= _SIGNIFICANCE)
    # A threshold cannot part equal probabilities.
    last_of_its_value = np.diff([probability for probability, _ in ranked], append=-1) < 0
    reliable = np.flatnonzero(is_precise & last_of_its_value)
    if not reliable.size:
        return curve
    # On easy validation data every answer may pass, but one that is likelier wrong than right is never solved.
    threshold = max(0.5, calibrated(ranked[reliable[-1]][0], curve))
    return curve.model_copy(update={"threshold": threshold})


def raised_for_unanswerable(calibration: Calibration, probabilities: Sequence[float]) -> Calibration:
    """With its threshold raised, if need be, above nearly all of these probabilities of texts that have no answer."""
    if calibration.threshold is None or len(probabilities) < LEAST_ROWS:
        return calibration
    first_held_back = sorted(probabilities, reverse=True)[int(_MOST_WRONGLY_SOLVED * len(probabilities))]
    least = math.nextafter(calibrated(first_held_back, calibration), math.inf)
    return calibration.model_copy(update={"threshold": max(calibration.threshold, least)})


def _logistic_fit(logits: np.ndarray, right: np.ndarray) -> tuple[float, float]:
    """Platt's method. His softened targets and a weak prior keep a small or one-sided sample from giving certainty."""
    from scipy.optimize import minimize
    from scipy.special import expit

    hits, misses = right.sum(), (1 - right).sum()
    targets = np.where(right, (hits + 1) / (hits + 2), 1 / (misses + 2))
    features, prior = np.stack([logits, np.ones_like(logits)], axis=1), np.array([1.0, 0.0])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, drift = features @ weights, weights - prior
        loss = (np.logaddexp(0, scores) - targets * scores).sum() + drift @ drift / 2
        return loss, features.T @ (expit(scores) - targets) + drift

    slope, intercept = minimize(loss_and_gradient, prior, jac=True, bounds=[(0.01, None), (None, None)]).x
    return float(slope), float(intercept)

"""Turning a model's own belief into a calibrated chance (Platt scaling)."""

from sumwise.bundle import Calibration
from sumwise.expansion.thresholds import logit, sigmoid

_CERTAINTY = 1 - 1e-9


def bounded_logit(probability: float) -> float:
    return logit(min(max(probability, 1 - _CERTAINTY), _CERTAINTY))


def calibrated(probability: float, calibration: Calibration) -> float:
    """Never 1, which is kept for a sum that was evaluated."""
    return min(sigmoid(calibration.slope * bounded_logit(probability) + calibration.intercept), _CERTAINTY)

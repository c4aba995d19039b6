"""What the network is told about a thought besides its vector. Each hint is a row of one learned table."""

import numpy as np
from numpy.typing import NDArray

from sumwise.expansion.scorer import Flags, Integers

NO_HINT = 0
_SIZES = (1, 10, 100)
VALUE_CLASSES = 1 + 2 * 3 * (len(_SIZES) + 2)
_MOST_UNUSED = 4
USAGE_CLASSES = 2 * (_MOST_UNUSED + 1)


def hint_classes(*, usage: bool) -> int:
    """The rows of the table."""
    return VALUE_CLASSES + USAGE_CLASSES * usage


def value_hints(values: NDArray[np.float64]) -> Integers:
    """Sign, rough size, and whether a value is whole, a short decimal or neither.

    Zero and undefined values give no hint, so that a division by zero is found and named, not dodged.
    """
    known = np.isfinite(values) & (values != 0)
    sizes = np.minimum(np.abs(np.where(known, values, 1)), 1e15)
    shape = np.where(_is_whole(sizes), 0, np.where(_is_whole(sizes * 10_000), 1, 2))
    rounded = sizes.round(9)
    size = (rounded >= 1) + np.searchsorted(_SIZES, rounded)
    return np.where(known, 1 + (values < 0) + 2 * shape + 6 * size, NO_HINT).astype(np.int64)


def _is_whole(sizes: NDArray[np.float64]) -> Flags:
    return np.abs(sizes - sizes.round()) <= 1e-11 * sizes


def usage_hints(unused: Integers, repeats: Flags) -> Integers:
    """How many of its problem's quantities a thought leaves out, and whether its last step took one a second time."""
    return (VALUE_CLASSES + 2 * np.minimum(unused, _MOST_UNUSED) + repeats).astype(np.int64)

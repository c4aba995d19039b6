"""What expansion needs from a network. Torch and ONNX Runtime each provide it."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = TypeVar("Array")
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Scorer(Protocol[Array]):
    """Thoughts of all problems in a batch share one array, a row each.

    Shapes: B problems, L tokens, C constants, N thoughts, M rows of memory, T transforms, H the width.
    """

    def encode(self, ids: Integers, mask: Integers) -> Array:
        """[B, L] twice -> [B * L + C, H]: the vector of each token, then of each constant."""

    def hint(self, thoughts: Array, classes: Integers) -> Array:
        """[N, H], [N] -> [N, H]: the thoughts, each told its row of the table of hints."""

    def transform(self, thoughts: Array) -> Array:
        """[N, H] -> [N * T, H]: each thought under each transform."""

    def merge(self, left: Array, right: Array) -> Array:
        """[N, H] twice -> [N * 2, H]: each pair's sum and product."""

    def reason(self, thoughts: Array, memory: Array, visible: Array) -> tuple[Array, Array]:
        """[N, H], [M, H], [N, M] -> logits [N], and the rows [N, H] that would join the memory."""

    def answer(self, thoughts: Array, memory: Array, visible: Array) -> Array:
        """[N, H], [M, H], [N, M] -> logits [N]."""

    def place(self, integers: Integers) -> Any:
        """The array as one of the scorer's own, so that masks are made where they are used."""

    def take(self, array: Array, rows: Sequence[int] | Integers) -> Array: ...

    def join(self, arrays: Sequence[Array]) -> Array: ...

    def floats(self, logits: Array) -> list[float]: ...

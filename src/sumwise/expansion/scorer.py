"""What expansion needs from a network. Torch and ONNX Runtime each provide it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = TypeVar("Array")
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class MemoryMask(NamedTuple):
    """Which of M rows of memory each of N thoughts attends to: its own problem's, less the quantities that it holds."""

    # [N]: each thought's problem, and the bits of its quantities.
    owners: Integers
    used: Integers
    # [M]: each row's problem, and the bit of the quantity that it stands for, or 0.
    memory_owners: Integers
    memory_quantities: Integers

    def dense(self) -> Flags:
        """[N, M]"""
        visible = self.owners[:, None] == self.memory_owners
        if self.memory_quantities.any():
            visible &= self.used[:, None] & self.memory_quantities == 0
        return visible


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

    def reason(self, thoughts: Array, memory: Array, memory_mask: MemoryMask) -> tuple[Array, Array]:
        """[N, H], [M, H] -> logits [N], and the rows [N, H] that would join the memory."""

    def answer(self, thoughts: Array, memory: Array, memory_mask: MemoryMask) -> Array:
        """[N, H], [M, H] -> logits [N]."""

    def take(self, array: Array, rows: Sequence[int] | Integers) -> Array: ...

    def join(self, arrays: Sequence[Array]) -> Array: ...

    def floats(self, logits: Array) -> list[float]: ...

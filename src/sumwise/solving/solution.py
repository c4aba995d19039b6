"""The public result types. Their fields are those of `sumwise solve --json`."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Step:
    """One operation, such as `3 * 12`, and its exact result."""

    expression: str
    answer: str


@dataclass(frozen=True)
class Quantity:
    """A number that was read from `text[start:end]`. `value` is exact: 15% is "3/20"."""

    text: str
    value: str
    start: int
    end: int


@dataclass(frozen=True)
class Alternative:
    expression: str
    answer: str
    confidence: float


@dataclass(frozen=True, kw_only=True)
class Solution:
    """The outcome for one problem.

    Attributes:
        status: "solved"; "unsure", a best guess below the confidence threshold; or "refused", no answer.
        answer: The exact result, such as "29" or "7/2".
        value: The result as a float.
        expression: Infix, over the problem's own numbers.
        steps: One for each operation, in order.
        confidence: The calibrated chance, 0 to 1, that the answer is right.
        quantities: Each number that was read.
        alternatives: The next best distinct answers.
        reason: Why the status is not "solved".
    """

    status: Literal["solved", "unsure", "refused"]
    answer: str | None = None
    value: float | None = None
    expression: str | None = None
    steps: tuple[Step, ...] = ()
    confidence: float = 0.0
    quantities: tuple[Quantity, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints, in plain lists and dicts."""
        return json.loads(json.dumps(asdict(self)))


class Solver(Protocol):
    def solve(self, problems: Iterable[str]) -> list[Solution]:
        """One solution for each text, in order. A text that cannot be solved is refused, and never raises."""

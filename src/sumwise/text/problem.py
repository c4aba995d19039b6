"""What reading a text yields."""

from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from sumwise.expr import format_number

MAX_CHARACTERS = 2000
MAX_QUANTITIES = 20
MAX_DIGITS = 100

# Marks a quantity in masked text. Like any control character, it is removed from the user's own text.
MASK = "\x1a"

# Where a piece of the text starts, and where it ends.
Span = tuple[int, int]


class Kind(Enum):
    """How a quantity was written."""

    NUMBER = auto()
    FRACTION = auto()
    PERCENT = auto()
    DOZENS = auto()


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number that was read: `text` is the problem's text from `start` up to `end`."""

    text: str
    value: Fraction
    start: int
    end: int
    kind: Kind = Kind.NUMBER
    # Meaning inside the span that must outlive masking: "%" for "15%", "times" for "twice".
    unit: str = ""

    @property
    def without_unit(self) -> str:
        return format_number(self.value * (100 if self.kind is Kind.PERCENT else 1)) if self.unit else self.text


@dataclass(frozen=True, slots=True)
class Problem:
    text: str
    language: str
    quantities: tuple[Quantity, ...]
    # Where the problem begins, after any exercise number.
    start: int
    # The question that a model answers: the last one, or the last sentence if the text asks nothing.
    question: Span
    # Every question that the text asks, in order.
    questions: tuple[Span, ...]
    # Why the text seems to want something other than one exact number.
    out_of_scope: str | None = None

    @property
    def values(self) -> list[Fraction]:
        return [quantity.value for quantity in self.quantities]

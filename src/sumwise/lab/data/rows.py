"""A labelled problem as its file states it, and a data set of them."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from sumwise.errors import SumwiseError
from sumwise.expr import Expr


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    text: str
    source: str
    # Rows that share a story stay on one side of every split.
    story: str
    answer: Fraction | None = None
    # Over literal numbers. References, if any, point into `numbers`, or without those into the text's quantities.
    equation: Expr | None = None
    numbers: tuple[Fraction, ...] = ()
    # The answer as a user typed it, which shows its rounding and its unit.
    written_answer: str = ""
    # Why a label that the file holds, or with no text the whole row, could not be read.
    fault: str | None = None
    # For a text that has no arithmetic answer, the kind of cause.
    unanswerable: str | None = None
    # Where the file marks the question: the rest of the text, with its numbers masked.
    context: str | None = None


@dataclass(frozen=True)
class DataSet:
    """Splits are read on demand, so that only the files in use are downloaded."""

    name: str
    splits: dict[str, Callable[[], list[Row]]]
    about: str = ""
    licence: str = ""
    # Paths in the mirror, as owner/repo/path.
    files: tuple[str, ...] = ()
    # Whether its makers gave no validation split, so that ours is cut from their training rows.
    validation_is_cut: bool = False

    @property
    def scored_split(self) -> str:
        """The split that is evaluated unless another is asked for: the last one listed."""
        return list(self.splits)[-1]

    def rows(self, split: str) -> list[Row]:
        if split not in self.splits:
            raise SumwiseError(f"{self.name} has no split called {split!r}. It has: {', '.join(self.splits)}.")
        try:
            return self.splits[split]()
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            # Files in SUMWISE_DATA are not checked against their hashes.
            raise SumwiseError(f"The files of {self.name} cannot be read ({error!r}). Fetch them again.") from error


def is_right(value: Fraction, answer: Fraction) -> bool:
    """The strict score: within 1e-4 of the answer, relative above 1."""
    return abs(value - answer) * 10_000 <= max(answer, -answer, Fraction(1))

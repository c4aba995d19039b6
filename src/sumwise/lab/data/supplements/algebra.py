"""The rows of algebra sets that school arithmetic can solve."""

import re
from collections.abc import Iterator, Sequence

from sumwise.expr import count_steps
from sumwise.lab.data.equations.unknowns import solve_in_order
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.labels import parse_answer
from sumwise.lab.data.splits.cuts import story_of
from sumwise.lab.data.supplements.vetting import school_example, spare_quantities

_MOST_STEPS = 6
# An equation often has one unknown where its question has several, or one that is only a step towards the answer.
_ASKS_FOR_MORE = re.compile(
    r"\b(?:(?:find|are)(?: \w+){0,2} (?:numbers|integers|ages|sides|angles|speeds|rates)|dimensions|consecutive"
    r"|length and|of each)\b|[长宽][和与、][宽高]|求[^，,。.．]*[和与、及][^，,。.．]*的|分别[是为]?[？?]",
    re.IGNORECASE,
)


def solved_row(
    source: str, key: object, text: str, equations: list[str], answers: Sequence[object], most_spare: int = 1
) -> Iterator[Row]:
    """The row, if it has one equation and one answer, and a short working that leaves few numbers to spare."""
    if len(equations) == len(answers) == 1 and not _ASKS_FOR_MORE.search(text):
        row = Row(f"{source}:{key}", text, source, story_of(text), parse_answer(answers[0]), solve_in_order(equations))
        example = school_example(row)
        if example and count_steps(example.gold) <= _MOST_STEPS and spare_quantities(example) <= most_spare:
            yield row

"""Results as rows: the user's own columns, then the solver's. A class has a row for each problem and pupil."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sumwise.solving.wording import readable
from sumwise.worksheets.marking import Result
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.reading.columns import OURS
from sumwise.worksheets.reading.records import Cells

# Named so that the results can be read again as a class's file.
_PUPIL, _ANSWER = "pupil", "pupil's answer"
_FIELDS = (
    "row",
    "verdict",
    "key_verdict",
    "status",
    "answer",
    "value",
    "expression",
    "steps",
    "confidence",
    "reason",
    "slip",
    "note",
)


class Line(NamedTuple):
    own: Cells
    # As `--json` has them.
    fields: dict[str, Any]
    result: Result


def own_columns(worksheet: Worksheet, *, with_hidden: bool) -> list[str]:
    pupils = {name for columns in worksheet.roles.values() if columns.is_class for name in columns.given}
    dropped = pupils if with_hidden else pupils | worksheet.hidden_columns
    kept = [name for name in worksheet.columns if name not in dropped and not name.startswith(OURS)]
    return list(dict.fromkeys([*kept, *([_PUPIL, _ANSWER] if pupils else [])]))


def lines(worksheet: Worksheet, results: Iterable[Result]) -> Iterator[Line]:
    for result in results:
        entry = result.entry
        columns = worksheet.roles[entry.record.table]
        for position, fields in enumerate(result.lines()):
            own = entry.cells
            if columns.is_class:
                own = own | {_PUPIL: fields["pupil"], _ANSWER: own.get(columns.given[position])}
            yield Line(own, {"row": entry.place, **fields}, result)


def table(worksheet: Worksheet, results: Iterable[Result], own: list[str]) -> Iterator[tuple[list[Any], bool]]:
    """The header and each row, for people to read, with whether the user's row was hidden."""
    has_key = any(columns.key for columns in worksheet.roles.values())
    for position, (cells, fields, result) in enumerate(lines(worksheet, results)):
        solution = result.solution
        fields |= {
            "answer": solution.answer and readable(solution.answer, solution.expression),
            "steps": "; ".join(
                f"{step.expression} = {readable(step.answer, solution.expression)}" for step in solution.steps
            ),
            "confidence": round(solution.confidence, 4),
        }
        added = [name for name in _FIELDS if name in fields and (has_key or name != "key_verdict")]
        if not position:
            yield [*own, *(OURS + name for name in added)], False
        yield [*map(cells.get, own), *(fields[name] for name in added)], result.entry.record.is_hidden

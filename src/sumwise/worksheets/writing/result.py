"""One row of a worksheet, with what became of it."""

from typing import Any, NamedTuple

from sumwise.checking.verdicts import Check
from sumwise.solving.solution import Solution
from sumwise.worksheets.reading import Entry


class Result(NamedTuple):
    entry: Entry
    solution: Solution
    check: Check | None

    def fields(self) -> dict[str, Any]:
        return (self.check or self.solution).to_dict()

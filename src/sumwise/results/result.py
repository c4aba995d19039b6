"""One row of a worksheet, with what became of it."""

from typing import Any, NamedTuple

from sumwise.data.files import Entry
from sumwise.solving.checking import Check
from sumwise.solving.solution import Solution


class Result(NamedTuple):
    entry: Entry
    solution: Solution
    check: Check | None

    def fields(self) -> dict[str, Any]:
        return (self.check or self.solution).to_dict()

"""Solving a stream of rows, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Protocol, TypeVar

from sumwise.solving.attempt import Attempt
from sumwise.solving.solution import Solution, Solver
from sumwise.solving.solver import OpenSolver

Result = TypeVar("Result")

# Rows handed to a solver at once: enough to sort into batches of like length, few enough to show progress.
_CHUNK = 256


class Row(Protocol):
    """A worksheet's or a data set's. One with a `fault` and no text could not be read."""

    @property
    def id(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def fault(self) -> str | None: ...


def solve_rows(solver: Solver, rows: Iterable[Row]) -> Iterator[Solution]:
    """In order. A row that could not be read is refused with that cause."""
    return (_refusal(row) or solution for row, solution in _in_chunks(solver.solve, rows))


def attempt_rows(solver: OpenSolver, rows: Iterable[Row]) -> Iterator[Attempt]:
    for row, attempt in _in_chunks(solver.attempt, rows):
        yield attempt._replace(solution=_refusal(row) or attempt.solution)


def _in_chunks(work: Callable[[list[str]], list[Result]], rows: Iterable[Row]) -> Iterator[tuple[Row, Result]]:
    rows = iter(rows)
    while chunk := list(islice(rows, _CHUNK)):
        yield from zip(chunk, work([row.text for row in chunk]), strict=True)


def _refusal(row: Row) -> Solution | None:
    return Solution(status="refused", reason=f"Row {row.id}: {row.fault}.") if row.fault and not row.text else None

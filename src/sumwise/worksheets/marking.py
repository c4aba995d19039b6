"""Solving a worksheet's problems, each distinct one once, and marking every answer to them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from sumwise.checking.given import Written
from sumwise.checking.verdicts import Check, check
from sumwise.solving.attempt import Attempt
from sumwise.solving.rows import attempt_rows
from sumwise.solving.solution import Solution
from sumwise.solving.solver import OpenSolver
from sumwise.worksheets.reading.records import Entry, Response

_CHUNK = 256
# So many attempts are kept for problems that come again, as they do with a row for each problem and pupil.
_REMEMBERED = 1000


class Result(NamedTuple):
    """One problem of a worksheet, with what became of it."""

    entry: Entry
    solution: Solution
    # One for each of the entry's responses. None at all when only solving.
    checks: tuple[Check, ...] = ()

    @property
    def outcomes(self) -> tuple[Check, ...] | tuple[Solution]:
        return self.checks or (self.solution,)

    @property
    def has_doubtful_key(self) -> bool:
        return any(one.key_verdict == "disagrees" for one in self.checks)

    def lines(self) -> Iterator[dict[str, Any]]:
        return (outcome.to_dict() for outcome in self.outcomes)


def work_through(entries: Iterable[Entry], solver: OpenSolver, *, checking: bool) -> Iterator[Result]:
    entries, attempts = iter(entries), dict[str, Attempt]()
    while chunk := list(islice(entries, _CHUNK)):
        if len(attempts) > _REMEMBERED:
            attempts.clear()
        new = {_problem(entry): entry for entry in chunk if _problem(entry) not in attempts}
        attempts |= zip(new, attempt_rows(solver, new.values()), strict=True)
        for entry in chunk:
            attempt = attempts[_problem(entry)]
            yield Result(entry, attempt.solution, _checks(attempt, entry) if checking else ())


def _problem(entry: Entry) -> str:
    return entry.text or f"{entry.id}: {entry.fault}"


def _checks(attempt: Attempt, entry: Entry) -> tuple[Check, ...]:
    answers = [response._replace(pupil=None) for response in entry.responses]
    marked = {answer: _marked(attempt, answer, entry.key) for answer in set(answers)}
    return tuple(replace(marked[answer], pupil=one.pupil) for answer, one in zip(answers, entry.responses, strict=True))


def _marked(attempt: Attempt, given: Response, key: Response) -> Check:
    """What a cell holds is marked. If only what its format shows would be right, the teacher must decide."""
    outcome = check(attempt, given.written, key.written)
    if outcome.verdict != "disagrees" or not (given.rounded or key.rounded):
        return outcome
    shown = [Written(one.rounded) if one.rounded else one.written for one in (given, key)]
    if check(attempt, *shown).verdict != "agrees":
        return outcome
    rounded = given if given.rounded else key
    note = f"A cell holds {rounded.written and rounded.written.text} but shows {rounded.rounded}. Check which is meant."
    return replace(outcome, verdict="unsure", note=note, slip=None, given_expression=None, given_steps=())

"""The symbolic side of a batch's expansion, as arrays for the network. Policies decide what is kept."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sumwise.expansion.scorer import Flags, Integers
from sumwise.expansion.settings import ExpansionSettings
from sumwise.expansion.thoughts import Thought, Trace


class Policy(Protocol):
    def keep(self, candidates: list[Thought], depth: int) -> list[Thought]:
        """The reasonable thoughts among one problem's scored candidates."""

    def is_finished(self, candidates: list[Thought], depth: int) -> bool: ...


class Candidates(NamedTuple):
    """One depth's N candidates, made from P distinct tuples of parents. See `Thought` for the last three."""

    # [P, 1 or 2]: the parents, numbered in the order in which the batch's thoughts were accepted.
    parents: Integers
    # [N]: each candidate's row of `parents`, and its operation.
    sources: Integers
    operations: Integers
    # [N]: the position of each one's problem in the batch.
    owners: Integers
    estimates: NDArray[np.float64]
    used: Integers
    repeats: Flags


class Decision(NamedTuple):
    """[N] each."""

    accepted: Flags
    worth: Integers


class Frontier(Protocol):
    def propose(self) -> Candidates | None:
        """The next depth's candidates, which may be empty; None when every problem is finished."""

    def decide(self, reason_logits: Sequence[float]) -> Decision: ...


class Search:
    """The frontier itself, in this process."""

    def __init__(
        self, quantities: Sequence[Sequence[Fraction]], policies: Sequence[Policy], settings: ExpansionSettings
    ) -> None:
        self.traces = [Trace(values, settings) for values in quantities]
        self._policies = policies
        self._depth = -1
        self._proposed: dict[int, list[Thought]] = {}
        self._candidates: list[Thought] = []
        self._numbers: dict[Thought, int] = {}

    def propose(self) -> Candidates | None:
        active = [owner for owner in self._proposed if self._goes_on(owner)]
        self._depth += 1
        owners = active if self._depth else range(len(self.traces))
        self._proposed = {owner: self.traces[owner].propose(self._depth) for owner in owners}
        if not self._proposed:
            return None
        thoughts = self._candidates = [thought for own in self._proposed.values() for thought in own]
        distinct: dict[tuple[Thought, ...], int] = {}
        sources = [distinct.setdefault(thought.parents, len(distinct)) for thought in thoughts]
        parents = [self._numbers[parent] for parents in distinct for parent in parents]
        return Candidates(
            np.array(parents, np.int64).reshape(-1, 1 if self._depth % 2 else 2),
            np.array(sources, np.int64),
            np.array([thought.operation for thought in thoughts], np.int64),
            np.repeat(list(self._proposed), [len(own) for own in self._proposed.values()]),
            np.array([thought.estimate for thought in thoughts], np.float64),
            np.array([thought.used for thought in thoughts], np.int64),
            np.array([thought.repeats for thought in thoughts], np.bool_),
        )

    def _goes_on(self, owner: int) -> bool:
        is_finished = self._policies[owner].is_finished(self._proposed[owner], self._depth)
        return not is_finished and self.traces[owner].can_expand(self._depth + 1)

    def decide(self, reason_logits: Sequence[float]) -> Decision:
        for thought, logit in zip(self._candidates, reason_logits, strict=True):
            thought.reason_logit = logit
        for owner, own in self._proposed.items():
            self.traces[owner].accept(self._policies[owner].keep(own, self._depth))
        accepted = np.array([thought.accepted for thought in self._candidates], np.bool_)
        for row in accepted.nonzero()[0].tolist():
            self._numbers[self._candidates[row]] = len(self._numbers)
        return Decision(accepted, np.array([thought.worth for thought in self._candidates], np.int64))

    def note_answers(self, rows: Integers, logits: Sequence[float]) -> None:
        """Give some of the latest candidates their answer scores."""
        for row, logit in zip(rows.tolist(), logits, strict=True):
            self._candidates[row].answer_logit = logit

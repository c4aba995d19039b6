"""ATHENA's Algorithm 1, for a whole batch at once. A policy decides what is kept and when to stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, Protocol

import numpy as np

from sumwise.search.scorer import Array, Flags, Scorer
from sumwise.search.settings import MERGES, ExpansionSettings
from sumwise.search.thoughts import Thought, Trace, value_hint
from sumwise.text.tokens import ProblemTokenizer, TokenizedProblem

# A thought, and the position of its problem in the batch.
Owned = tuple[int, Thought]


class Policy(Protocol):
    def keep(self, candidates: list[Thought], depth: int) -> list[Thought]:
        """The reasonable thoughts among one problem's scored candidates."""

    def is_finished(self, candidates: list[Thought], depth: int) -> bool: ...


@dataclass
class Scored(Generic[Array]):
    """One depth's logits as the scorer returned them, so that a loss can be taken of them."""

    logits: Array
    thoughts: list[Owned]
    vectors: Array


class _Memory(Generic[Array]):
    """Vectors that a scorer attends to, each visible to its own problem only."""

    def __init__(self, vectors: Array, owners: list[int]) -> None:
        self.vectors = vectors
        self.owners = owners

    def visible_to(self, thoughts: list[Owned]) -> Flags:
        return np.array([owner for owner, _ in thoughts])[:, None] == np.array(self.owners)


class Expansion(Generic[Array]):
    """Expands a batch on construction; the outcome is in `traces`, `reasoned` and `answered`."""

    def __init__(
        self,
        scorer: Scorer[Array],
        tokenizer: ProblemTokenizer,
        settings: ExpansionSettings,
        batch: Sequence[TokenizedProblem],
        policies: Sequence[Policy],
    ) -> None:
        self.traces = [Trace(item.problem.values, settings) for item in batch]
        self.reasoned: list[Scored[Array]] = []
        self.answered: list[Scored[Array]] = []
        self._scorer, self._settings, self._batch, self._policies = scorer, settings, batch, policies

        ids, mask = tokenizer.pad(batch)
        self._length = ids.shape[1]
        self.encoded = scorer.encode(ids, mask)
        questions = [item.question_positions for item in batch]
        self._reasoning = self._token_memory([range(1)] * len(batch))
        self._goal = self._token_memory([span if settings.goal == "question" else span[-1:] for span in questions])
        # The vectors of accepted thoughts, and each one's row there.
        self._accepted = scorer.take(self.encoded, [])
        self._rows: dict[Thought, int] = {}
        self._run()

    def _token_memory(self, positions: list[range]) -> _Memory[Array]:
        tokens = [(owner, position) for owner, span in enumerate(positions) for position in span]
        rows = [owner * self._length + position for owner, position in tokens]
        return _Memory(self._scorer.take(self.encoded, rows), [owner for owner, _ in tokens])

    def _run(self) -> None:
        active = list(range(len(self._batch)))
        for depth in count():
            proposed = {owner: self.traces[owner].propose(depth) for owner in active}
            if any(proposed.values()):
                self._judge(proposed, depth)
            active = [
                owner
                for owner in active
                if not self._policies[owner].is_finished(proposed[owner], depth)
                and self.traces[owner].can_expand(depth + 1)
            ]
            if not active:
                return

    def _judge(self, proposed: dict[int, list[Thought]], depth: int) -> None:
        scorer, settings = self._scorer, self._settings
        candidates = [(owner, thought) for owner, thoughts in proposed.items() for thought in thoughts]
        vectors = self._derive(candidates) if depth else self._initial_vectors(list(proposed))
        if settings.value_hints:
            vectors = scorer.hint(vectors, np.array([value_hint(thought.value) for _, thought in candidates], np.int64))

        logits, updates = scorer.reason(vectors, self._reasoning.vectors, self._reasoning.visible_to(candidates))
        self.reasoned.append(Scored(logits, candidates, vectors))
        for (_, thought), logit in zip(candidates, scorer.floats(logits), strict=True):
            thought.reason_logit = logit
        for owner, thoughts in proposed.items():
            self.traces[owner].accept(self._policies[owner].keep(thoughts, depth))

        kept_rows = [row for row, (_, thought) in enumerate(candidates) if thought.accepted]
        kept, kept_vectors = [candidates[row] for row in kept_rows], scorer.take(vectors, kept_rows)
        self._accepted = scorer.join([self._accepted, kept_vectors])
        for _, thought in kept:
            self._rows[thought] = len(self._rows)
        if settings.reasoning == "full":
            self._reasoning.vectors = scorer.join([self._reasoning.vectors, scorer.take(updates, kept_rows)])
            self._reasoning.owners += [owner for owner, _ in kept]

        if settings.answers_from == "candidates":
            self._score_answers(candidates, vectors)
        elif kept:
            self._score_answers(kept, kept_vectors)

    def _score_answers(self, thoughts: list[Owned], vectors: Array) -> None:
        logits = self._scorer.answer(vectors, self._goal.vectors, self._goal.visible_to(thoughts))
        self.answered.append(Scored(logits, thoughts, vectors))
        for (_, thought), logit in zip(thoughts, self._scorer.floats(logits), strict=True):
            thought.answer_logit = logit

    def _initial_vectors(self, owners: list[int]) -> Array:
        first_constant = len(self._batch) * self._length
        rows = []
        for owner in owners:
            rows += [owner * self._length + position for position in self._batch[owner].quantity_positions]
            rows += range(first_constant, first_constant + len(self._settings.constants or ()))
        return self._scorer.take(self.encoded, rows)

    def _derive(self, candidates: list[Owned]) -> Array:
        """Each distinct tuple of parents goes through the layer once, under all of its operations."""
        scorer = self._scorer
        inputs = dict.fromkeys(thought.parents for _, thought in candidates)
        positions = {parents: position for position, parents in enumerate(inputs)}
        operands = [
            scorer.take(self._accepted, [self._rows[parent] for parent in side]) for side in zip(*inputs, strict=True)
        ]
        if len(operands) == 1:
            results, operations = scorer.transform(*operands), len(self._settings.transforms)
        else:
            results, operations = scorer.merge(*operands), len(MERGES)
        rows = [positions[thought.parents] * operations + thought.operation for _, thought in candidates]
        return scorer.take(results, rows)

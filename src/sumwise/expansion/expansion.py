"""ATHENA's Algorithm 1 for a whole batch at once: the network's side, which scores what a frontier proposes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, NamedTuple

import numpy as np

from sumwise.expansion.frontier import Candidates, Decision, Frontier
from sumwise.expansion.hints import usage_hints, value_hints
from sumwise.expansion.scorer import Array, Integers, MemoryMask, Scorer
from sumwise.expansion.settings import MERGES, ExpansionSettings
from sumwise.text.tokens import ProblemTokenizer, TokenizedProblem


class Depth(NamedTuple, Generic[Array]):
    """One depth's candidates, with logits as the scorer returned them, so that a loss can be taken of them."""

    candidates: Candidates
    decision: Decision
    vectors: Array
    reason_logits: Array
    # The rows that may be the answer.
    eligible: Integers


@dataclass
class _Memory(Generic[Array]):
    """Vectors that a scorer attends to; see `MemoryMask`."""

    vectors: Array
    owners: Integers
    quantities: Integers | None = None

    def seen_by(self, owners: Integers, used: Integers) -> MemoryMask:
        return MemoryMask(
            owners, used, self.owners, np.zeros_like(self.owners) if self.quantities is None else self.quantities
        )


class Expansion(Generic[Array]):
    def __init__(
        self,
        scorer: Scorer[Array],
        tokenizer: ProblemTokenizer,
        settings: ExpansionSettings,
        batch: Sequence[TokenizedProblem],
    ) -> None:
        self.depths: list[Depth[Array]] = []
        self._scorer, self._settings, self._batch = scorer, settings, batch

        ids, mask = tokenizer.pad(batch)
        self._length = ids.shape[1]
        self.encoded = scorer.encode(ids, mask)
        whole = settings.context == "text"
        self._reasoning = self._token_memory([range(len(item.ids) if whole else 1) for item in batch])
        self._goal = self._goal_memory()
        self._quantity_counts = np.array([len(item.quantity_positions) for item in batch])
        self._accepted = scorer.take(self.encoded, [])

    def _token_memory(self, positions: Sequence[Sequence[int]]) -> _Memory[Array]:
        rows = [owner * self._length + position for owner, span in enumerate(positions) for position in span]
        return _Memory(self._scorer.take(self.encoded, rows), np.array(rows, np.int64) // self._length)

    def _goal_memory(self) -> _Memory[Array]:
        whole = self._settings.goal == "question"
        questions = [item.question_positions[0 if whole else -1 :] for item in self._batch]
        if not self._settings.usage_hints:
            return self._token_memory(questions)
        rows = []
        for item, question in zip(self._batch, questions, strict=True):
            bits = {position: 1 << index for index, position in enumerate(item.quantity_positions)}
            rows.append(dict.fromkeys(question, 0) | bits | {question[-1]: 0})  # one row is always visible
        memory = self._token_memory([list(bits) for bits in rows])
        memory.quantities = np.array([bit for bits in rows for bit in bits.values()], np.int64)
        return memory

    def run(self, frontier: Frontier, note_answers: Callable[[Integers, list[float]], None] | None = None) -> None:
        """Training has no use for answer scores until the end, so it gives no `note_answers`."""
        for depth in count():
            if (candidates := frontier.propose()) is None:
                return
            if not len(candidates.owners):
                frontier.decide([])
                continue
            self.depths.append(latest := self._judge(frontier, candidates, depth))
            if note_answers and len(latest.eligible):
                note_answers(latest.eligible, self._scorer.floats(self.answer_logits([latest])))

    def answer_logits(self, depths: Sequence[Depth[Array]]) -> Array:
        """Of each depth's eligible rows in turn."""
        scorer = self._scorer
        owners = np.concatenate([depth.candidates.owners[depth.eligible] for depth in depths])
        used = np.concatenate([depth.candidates.used[depth.eligible] for depth in depths])
        vectors = scorer.join([scorer.take(depth.vectors, depth.eligible) for depth in depths])
        return scorer.answer(vectors, self._goal.vectors, self._goal.seen_by(owners, used))

    def _judge(self, frontier: Frontier, candidates: Candidates, depth: int) -> Depth[Array]:
        scorer, settings, reasoning = self._scorer, self._settings, self._reasoning
        vectors = self._derive(candidates, depth) if depth else self._initial_vectors()
        if settings.value_hints:
            vectors = scorer.hint(vectors, value_hints(candidates.estimates))
        if settings.usage_hints:
            unused = self._quantity_counts[candidates.owners] - np.bitwise_count(candidates.used)
            vectors = scorer.hint(vectors, usage_hints(unused, candidates.repeats))

        memory_mask = reasoning.seen_by(candidates.owners, candidates.used)
        logits, updates = scorer.reason(vectors, reasoning.vectors, memory_mask)
        decision = frontier.decide(scorer.floats(logits))

        kept = np.flatnonzero(decision.accepted)
        self._accepted = scorer.join([self._accepted, scorer.take(vectors, kept)])
        if settings.reasoning == "full":
            reasoning.vectors = scorer.join([reasoning.vectors, scorer.take(updates, kept)])
            reasoning.owners = np.concatenate([reasoning.owners, candidates.owners[kept]])
        eligible = kept if settings.answers_from == "accepted" else np.arange(len(candidates.owners))
        return Depth(candidates, decision, vectors, logits, eligible)

    def _initial_vectors(self) -> Array:
        first_constant = len(self._batch) * self._length
        rows = []
        for owner, item in enumerate(self._batch):
            rows += [owner * self._length + position for position in item.quantity_positions]
            rows += range(first_constant, first_constant + len(self._settings.constants or ()))
        return self._scorer.take(self.encoded, rows)

    def _derive(self, candidates: Candidates, depth: int) -> Array:
        """Each distinct tuple of parents goes through the layer once, under all of its operations."""
        scorer = self._scorer
        operands = [scorer.take(self._accepted, side) for side in candidates.parents.T]
        if depth % 2:
            results, operations = scorer.transform(*operands), len(self._settings.transforms)
        else:
            results, operations = scorer.merge(*operands), len(MERGES)
        return scorer.take(results, candidates.sources * operations + candidates.operations)

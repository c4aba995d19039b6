"""The policy that solves: the model's own scores against its thresholds."""

import math

from sumwise.expansion.settings import ExpansionSettings
from sumwise.expansion.thoughts import Thought


def sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def logit(chance: float) -> float:
    return math.log(chance / (1 - chance)) if 0 < chance < 1 else math.copysign(math.inf, chance - 0.5)


def best_first(thoughts: list[Thought]) -> list[Thought]:
    return sorted(thoughts, key=lambda thought: -thought.reason_logit)


class Thresholds:
    def __init__(self, settings: ExpansionSettings) -> None:
        self._settings = settings
        self._least_reason, self._least_answer = logit(settings.reason_threshold), logit(settings.answer_threshold)

    def keep(self, candidates: list[Thought], depth: int) -> list[Thought]:
        passed = [thought for thought in candidates if thought.reason_logit >= self._least_reason]
        if depth == 0:
            return passed or candidates
        return best_first(passed)[: self._settings.max_kept]

    def is_finished(self, candidates: list[Thought], depth: int) -> bool:
        return depth >= (self._settings.max_depth or 0) or any(
            thought.answer_logit is not None and thought.answer_logit >= self._least_answer for thought in candidates
        )

"""From an expansion to its best distinct answers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sumwise.expr import Value
from sumwise.expr.canonical import Form
from sumwise.search.expansion import Expansion
from sumwise.search.scorer import Scorer
from sumwise.search.settings import ExpansionSettings
from sumwise.search.thoughts import Trace
from sumwise.search.thresholds import Thresholds
from sumwise.text.tokens import ProblemTokenizer, TokenizedProblem

_MAX_GUESSES = 6


@dataclass(frozen=True, slots=True)
class Guess:
    form: Form
    # The model's own, uncalibrated chance that this value is the answer.
    share: float


def guess(
    scorer: Scorer[Any], tokenizer: ProblemTokenizer, settings: ExpansionSettings, batch: Sequence[TokenizedProblem]
) -> list[list[Guess]]:
    """For each problem, at least one guess, the best first."""
    expansion = Expansion(scorer, tokenizer, settings, batch, [Thresholds(settings)] * len(batch))
    return [_rank(trace) for trace in expansion.traces]


def _rank(trace: Trace) -> list[Guess]:
    """At most one value is the answer, so each gets its odds over the sum of all odds plus 1 for none of them."""
    scored = [(thought.answer_logit, thought) for thought in trace.thoughts if thought.answer_logit is not None]
    best: dict[Value, tuple[float, Form]] = {}
    for logit, thought in sorted(scored, key=lambda pair: -pair[0]):
        best.setdefault(thought.value, (math.exp(min(logit, 50)), thought.form))
    total = 1 + sum(odds for odds, _ in best.values())
    return [Guess(form, odds / total) for odds, form in list(best.values())[:_MAX_GUESSES]]

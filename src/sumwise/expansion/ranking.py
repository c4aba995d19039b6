"""From an expansion to its best distinct answers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sumwise.expansion.expansion import Expansion
from sumwise.expansion.frontier import Search
from sumwise.expansion.scorer import Scorer
from sumwise.expansion.settings import ExpansionSettings
from sumwise.expansion.thoughts import Thought, Trace
from sumwise.expansion.thresholds import Thresholds
from sumwise.expr import Value
from sumwise.expr.canonical import Form
from sumwise.text.tokens import ProblemTokenizer, TokenizedProblem

_MAX_GUESSES = 20


@dataclass(frozen=True, slots=True)
class Prediction:
    form: Form
    # The model's own, uncalibrated chance that this value is the answer.
    probability: float


@dataclass(frozen=True)
class Thinking:
    """All of one problem's expansion."""

    thoughts: list[Thought]
    predictions: list[Prediction]
    # For each thought, its attention to each token.
    attention: list[list[float]] | None


def think(
    scorer: Scorer[Any],
    tokenizer: ProblemTokenizer,
    settings: ExpansionSettings,
    tokens: TokenizedProblem,
    attend: Callable[[Any, Any], Any] | None,
) -> Thinking:
    """`attend` takes thoughts [N, H] and tokens [L, H], and gives weights [N, L]."""
    expansion = Expansion(scorer, tokenizer, settings, [tokens])
    (trace,) = _solve(expansion, settings, [tokens])
    thoughts = scorer.join([depth.vectors for depth in expansion.depths])
    words = scorer.take(expansion.encoded, range(len(tokens.ids)))
    return Thinking(trace.thoughts, _rank(trace), attend(thoughts, words).tolist() if attend else None)


def predict(
    scorer: Scorer[Any], tokenizer: ProblemTokenizer, settings: ExpansionSettings, batch: Sequence[TokenizedProblem]
) -> list[list[Prediction]]:
    """For each problem, at least one prediction, the best first."""
    return [_rank(trace) for trace in _solve(Expansion(scorer, tokenizer, settings, batch), settings, batch)]


def _solve(expansion: Expansion[Any], settings: ExpansionSettings, batch: Sequence[TokenizedProblem]) -> list[Trace]:
    search = Search([item.problem.values for item in batch], [Thresholds(settings)] * len(batch), settings)
    expansion.run(search, search.note_answers)
    return search.traces


def _rank(trace: Trace) -> list[Prediction]:
    """At most one value is the answer, so each gets its odds over the sum of all odds plus 1 for none of them."""
    scored = [(thought.answer_logit, thought) for thought in trace.thoughts if thought.answer_logit is not None]
    best: dict[Value, tuple[float, Form]] = {}
    for logit, thought in sorted(scored, key=lambda pair: -pair[0]):
        best.setdefault(thought.value, (math.exp(min(logit, 50)), thought.form))
        if len(best) == _MAX_GUESSES:
            break
    total = 1 + sum(odds for odds, _ in best.values())
    return [Prediction(form, odds / total) for odds, form in best.values()]

"""For one solved problem, the words and relations that weighed most at each step."""

from typing import Any

import numpy as np

from sumwise.expr import to_infix
from sumwise.lab.knowledge.trace import DecodingTrace, TracedStep
from sumwise.lab.words.cutting import NUMBER
from sumwise.solving.steps import printed_quantities

_SHOWN = 3


def explain(trace: DecodingTrace) -> dict[str, Any]:
    """Plain data. A relation weighs by its strength times the attention that its word got."""
    numbers = iter(quantity.without_unit for quantity in trace.problem.quantities)
    words = [next(numbers) if word == NUMBER else word for word in trace.words]
    unknown = [word for word, is_known in zip(words, trace.is_known, strict=True) if not is_known]
    steps = [_step(step, trace, words) for step in trace.steps]
    return {"unknown_words": list(dict.fromkeys(unknown)), "steps": steps}


def _step(step: TracedStep, trace: DecodingTrace, words: list[str]) -> dict[str, Any]:
    attention, symbol = np.array(step.attention), step.symbol
    return {
        "symbol": symbol if isinstance(symbol, str) else to_infix(symbol, printed_quantities(trace.problem)),
        "probability": step.probability,
        "words": [
            {"word": words[position], "position": position, "attention": step.attention[position]}
            for position in np.argsort(-attention, kind="stable")[:_SHOWN].tolist()
        ],
        "operator_relations": _to_operator(step, trace, words),
        "word_relations": _between_words(attention, trace, words),
    }


def _to_operator(step: TracedStep, trace: DecodingTrace, words: list[str]) -> list[dict[str, Any]]:
    if not isinstance(step.symbol, str):
        return []
    column = trace.operators.index(step.symbol)
    stored, applied = (np.array(table)[:, column] for table in (trace.word_operator, step.word_operator))
    found: dict[str, dict[str, Any]] = {}
    # Decoding gives every word a trace of every operator, which is no relation.
    is_related = (stored > 0) | (applied > 1.5 / len(trace.operators))
    for position in np.argsort(-applied * step.attention, kind="stable"):
        if is_related[position]:
            word = words[position]
            found.setdefault(
                word, {"word": word, "stored": stored[position].item(), "applied": applied[position].item()}
            )
    return list(found.values())[:_SHOWN]


def _between_words(attention: Any, trace: DecodingTrace, words: list[str]) -> list[dict[str, Any]]:
    strengths = np.array(trace.word_word)
    # Repeats of a word share one vector, and so do all numbers and all unknown words.
    names = np.where(trace.is_known, trace.words, "")
    ones, others = np.nonzero(strengths * (names[:, None] != names))
    found: dict[frozenset[str], dict[str, Any]] = {}
    for pair in np.argsort(-strengths[ones, others] * attention[ones], kind="stable"):
        one, other = ones[pair], others[pair]
        relation = {"word": words[one], "other": words[other], "strength": strengths[one, other].item()}
        found.setdefault(frozenset((names[one], names[other])), relation)
        if len(found) == _SHOWN:
            break
    return list(found.values())

"""One problem's thought expansion, as plain data for a page to draw."""

from collections import Counter
from fractions import Fraction
from typing import Any

from sumwise.expansion.ranking import Thinking
from sumwise.expansion.thoughts import Thought
from sumwise.expansion.thresholds import best_first, sigmoid
from sumwise.expr import evaluate, to_infix
from sumwise.solving.steps import arranged, printed_quantities
from sumwise.solving.wording import readable
from sumwise.text.tokens import ProblemTokenizer, TokenizedProblem

# A depth may have hundreds of rejected thoughts; the nearest misses are the ones worth seeing.
_REJECTED_SHOWN = 5


def picture(thinking: Thinking, tokens: TokenizedProblem, tokenizer: ProblemTokenizer) -> dict[str, Any]:
    problem, numbers = tokens.problem, printed_quantities(tokens.problem)
    words = tokenizer.words(problem)
    rows = {thought: row for row, thought in enumerate(thinking.thoughts)}
    best = next(thought for thought in reversed(thinking.thoughts) if thought.form == thinking.predictions[0].form)
    on_the_way = _ancestry(best)

    rejected = Counter[int]()
    shown = set()
    for thought in best_first(thinking.thoughts):
        is_needed = thought.accepted or thought is best
        rejected[thought.depth] += not is_needed
        if is_needed or rejected[thought.depth] <= _REJECTED_SHOWN:
            shown.add(thought)

    def describe(thought: Thought) -> dict[str, Any]:
        expr = arranged(thought.form, problem)
        expression, value = to_infix(expr, numbers), evaluate(expr, problem.values)
        weights = None if thinking.attention is None else thinking.attention[rows[thought]]
        return {
            "id": rows[thought],
            "expression": expression,
            "value": readable(str(value), expression) if isinstance(value, Fraction) else "undefined",
            "parents": [rows[parent] for parent in thought.parents],
            "kept": thought.accepted,
            "on_the_way": thought in on_the_way,
            "is_answer": thought is best,
            "reason_score": sigmoid(thought.reason_logit),
            "answer_score": None if thought.answer_logit is None else sigmoid(thought.answer_logit),
            "attention": weights and [round(sum(weights[place] for place in places), 5) for _, places in words],
        }

    # Those that lead somewhere stand first, so that their edges cross few others.
    in_order = sorted((t for t in thinking.thoughts if t in shown), key=lambda t: (t not in on_the_way, not t.accepted))
    depths = [
        {
            "depth": depth,
            "thoughts": [describe(t) for t in in_order if t.depth == depth],
            "not_shown": max(0, rejected[depth] - _REJECTED_SHOWN),
        }
        for depth in sorted(rejected)
    ]
    return {"words": [word for word, _ in words], "depths": depths}


def _ancestry(thought: Thought) -> set[Thought]:
    found, waiting = set(), [thought]
    while waiting:
        found.add(latest := waiting.pop())
        waiting += [parent for parent in latest.parents if parent not in found]
    return found

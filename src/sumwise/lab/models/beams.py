"""From beams of expressions to distinct answers."""

import math
from collections.abc import Callable, Sequence

from sumwise.errors import ModelError
from sumwise.expr import Expr, Undefined, Value, evaluate
from sumwise.lab.nn.beam import Hypothesis
from sumwise.text import Problem


def checked(beams: list[list[Hypothesis]]) -> list[list[Hypothesis]]:
    if not all(beam and math.isfinite(beam[0].log_probability) for beam in beams):
        raise ModelError("The model's scores are not numbers, so its weights are damaged. Train it again.")
    return beams


def rank_by_value(
    beam: Sequence[Hypothesis], read: Callable[[Sequence[int]], Expr], problem: Problem
) -> list[tuple[Hypothesis, float]]:
    """The likeliest way to each value, with the chance of all ways to it. Undefined values come last."""
    best: dict[Value, tuple[Hypothesis, float]] = {}
    for hypothesis in beam:
        value = evaluate(read(hypothesis.symbols), problem.values)
        first, probability = best.get(value, (hypothesis, 0.0))
        best[value] = first, probability + math.exp(hypothesis.log_probability)
    return [best[value] for value in sorted(best, key=lambda value: (isinstance(value, Undefined), -best[value][1]))]

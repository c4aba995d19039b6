"""What a model with stored knowledge drew on to solve one problem, of L words, with C operators."""

from typing import NamedTuple, Protocol, runtime_checkable

from sumwise.expr import Const, Ref
from sumwise.solving.solver import ModelSolver
from sumwise.text import Problem
from sumwise.text.tokens import TokenizedProblem


class TracedStep(NamedTuple):
    # An operator, or a leaf.
    symbol: str | Const | Ref
    probability: float
    attention: list[float]  # [L]
    # As this step's goal has adjusted them.
    word_operator: list[list[float]]  # [L, C]


class DecodingTrace(NamedTuple):
    problem: Problem
    words: list[str]
    is_known: list[bool]
    operators: tuple[str, ...]
    # As stored.
    word_word: list[list[float]]  # [L, L]
    word_operator: list[list[float]]  # [L, C]
    # In prefix order.
    steps: list[TracedStep]


@runtime_checkable
class Traceable(Protocol):
    def trace_decoding(self, tokens: TokenizedProblem) -> DecodingTrace: ...


def trace_decoding(solver: ModelSolver, problem: Problem) -> DecodingTrace | None:
    """The knowledge behind the problem's best prediction; None if the model stores none."""
    model = solver.model
    return model.trace_decoding(model.tokenizer(problem)) if isinstance(model, Traceable) else None

"""What a model with stored knowledge drew on to solve one problem, of L words, with C operators."""

from typing import NamedTuple, Protocol, runtime_checkable

from sumwise.expr import Const, Ref
from sumwise.solving.solver import ModelSolver
from sumwise.text import Problem
from sumwise.text.tokens import TokenizedProblem


class RecalledStep(NamedTuple):
    # An operator, or a leaf.
    symbol: str | Const | Ref
    probability: float
    attention: list[float]  # [L]
    # As this step's goal has adjusted them.
    word_operator: list[list[float]]  # [L, C]


class Recollection(NamedTuple):
    problem: Problem
    words: list[str]
    is_known: list[bool]
    operators: tuple[str, ...]
    # As stored.
    word_word: list[list[float]]  # [L, L]
    word_operator: list[list[float]]  # [L, C]
    # In prefix order.
    steps: list[RecalledStep]


@runtime_checkable
class Recollector(Protocol):
    def recollect(self, tokens: TokenizedProblem) -> Recollection: ...


def recollect(solver: ModelSolver, problem: Problem) -> Recollection | None:
    """The knowledge behind the problem's best prediction; None if the model stores none."""
    model = solver.model
    return model.recollect(model.tokenizer(problem)) if isinstance(model, Recollector) else None

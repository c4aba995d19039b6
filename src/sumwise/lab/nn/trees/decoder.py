"""The parts of a tree decoder, put together. `teacher_forcing` and `growing` run it."""

from typing import Generic, NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor, nn

from sumwise.lab.nn.rows import at
from sumwise.lab.nn.symbols import Symbols
from sumwise.lab.nn.trees.readers import Memory, Reader
from sumwise.lab.nn.words.batch import Encoded


class Start(NamedTuple):
    memory: Memory
    goals: Tensor  # [B, H]
    constants: Tensor  # [constants, H]


class _Rooted(Protocol):
    def root(self, problems: Tensor) -> Tensor:
        """[B, H] -> [B, H]"""


# `Goals`, or whatever else the classes that run the decoder make their goals with.
AnyGoals = TypeVar("AnyGoals", bound=_Rooted)


class TreeDecoder(nn.Module, Generic[AnyGoals]):
    def __init__(
        self,
        symbols: Symbols,
        width: int,
        reader: Reader,
        predictor: nn.Module,
        goals: AnyGoals,
        table_width: int | None,
    ) -> None:
        """With a `table_width`, operators and constants are stored at that width, like words, and mapped up."""
        super().__init__()
        self.symbols, self.reader, self.predictor, self.goals = symbols, reader, predictor, goals
        self.table = nn.Parameter(torch.randn(symbols.first_quantity, table_width or width))
        self.widen = nn.Linear(table_width, width) if table_width else nn.Identity()

    def start(self, encoded: Encoded) -> Start:
        operators, constants = self.widen(self.table).tensor_split([len(self.symbols.operators)])
        memory = self.reader.begin(encoded, operators.expand(len(encoded.words), -1, -1))
        return Start(memory, self.goals.root(encoded.problem), constants)


def symbol_vectors(memory: Memory, constants: Tensor, quantities: Tensor) -> Tensor:
    """[N, S, H]. `quantities` [N, Q] are positions among the words."""
    pointed = at(memory.words, quantities.clamp(min=0))
    return torch.cat([memory.operators, constants.expand(len(pointed), -1, -1), pointed], dim=1)

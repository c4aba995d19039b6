"""The LSTM decoder, with or without attention."""

import math
from typing import Literal, NamedTuple

import torch
from pydantic import Field
from torch import Tensor, nn

from sumwise.lab.nn.sequences.writing import Memory
from sumwise.lab.nn.words.recurrent import StateSettings

# An LSTM's outputs start small and stay within 1, so behind weights of the usual size it is slow to learn.
_LOGIT_GAIN = 3


class LstmSettings(StateSettings):
    width: int = Field(256, ge=2, multiple_of=2)
    # The encoder's.
    cell: Literal["gru", "lstm"] = "lstm"
    dropout: float = Field(0.3, ge=0, lt=1)


class DotAttention(nn.Module):
    """tanh(W [what a query gathers; the query])"""

    def __init__(self, width: int, output_width: int) -> None:
        super().__init__()
        self.mix = nn.Linear(2 * width, output_width)

    def forward(self, queries: Tensor, memory: Memory) -> Tensor:
        """[B, n, H] -> [B, n, output width]"""
        scores = (queries @ memory.states.mT).masked_fill(~memory.mask[:, None], -math.inf)
        return self.mix(torch.cat([scores.softmax(2) @ memory.states, queries], dim=2)).tanh()


class _State(NamedTuple):
    memory: Memory | None
    hidden: Tensor  # [N, depth, H]
    cells: Tensor  # [N, depth, H]


class LstmDecoder(nn.Module):
    """A `SequenceDecoder`. Every layer's hidden and cell states start as the memory's summary."""

    def __init__(self, tokens: int, token_width: int, settings: StateSettings, *, attends: bool) -> None:
        super().__init__()
        width, between_layers = settings.width, settings.dropout if settings.depth > 1 else 0
        self.tokens = nn.Embedding(tokens, token_width)
        self.lstm = nn.LSTM(token_width, width, settings.depth, batch_first=True, dropout=between_layers)
        self.attention = DotAttention(width, width) if attends else None
        self.logits = nn.Linear(width, tokens)
        nn.init.xavier_uniform_(self.logits.weight, _LOGIT_GAIN)
        self.dropout = nn.Dropout(settings.dropout)

    def start(self, memory: Memory) -> _State:
        assert memory.summary is not None
        first = memory.summary[:, None].expand(-1, self.lstm.num_layers, -1)
        return _State(memory if self.attention else None, first, first)

    def forward(self, tokens: Tensor, state: _State) -> tuple[Tensor, _State]:
        before = tuple(part.transpose(0, 1).contiguous() for part in (state.hidden, state.cells))
        outputs, (hidden, cells) = self.lstm(self.dropout(self.tokens(tokens)), before)
        if self.attention:
            outputs = self.attention(outputs, state.memory)
        return self.logits(outputs), _State(state.memory, hidden.transpose(0, 1), cells.transpose(0, 1))

"""The bidirectional recurrent encoder."""

from typing import Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from sumwise.lab.nn.rows import at
from sumwise.lab.nn.words.batch import Encoded, WordBatch
from sumwise.settings import Settings

CELLS = {"gru": nn.GRU, "lstm": nn.LSTM}


class StateSettings(Settings):
    # Of every state, in the encoder and the decoder.
    width: int = Field(512, ge=1)
    depth: int = Field(2, ge=1)
    cell: Literal["gru", "lstm"] = "gru"
    dropout: float = Field(0.5, ge=0, lt=1)


class RecurrentEncoder(nn.Module):
    """A word's state is the sum of the two directions, or the two `side_by_side`, each of half the width.

    The backward direction runs forward over reversed words. Padding then always comes last and needs no packing; and
    reading `by_clause`, each clause starting from the last one's final states, is still one pass over the batch.
    """

    def __init__(
        self, input_width: int, settings: StateSettings, *, by_clause: bool = False, side_by_side: bool = False
    ) -> None:
        super().__init__()
        each = settings.width // 2 if side_by_side else settings.width
        widths = [input_width] + [2 * each] * (settings.depth - 1)
        cell = CELLS[settings.cell]
        self.forwards = nn.ModuleList(cell(width, each, batch_first=True) for width in widths)
        self.backwards = nn.ModuleList(cell(width, each, batch_first=True) for width in widths)
        self.dropout = nn.Dropout(settings.dropout)
        self._by_clause, self._side_by_side = by_clause, side_by_side

    def forward(self, vectors: Tensor, batch: WordBatch) -> Encoded:
        """`vectors` is [B, L, input width]. The problem's vector is made of the two directions' final states."""
        mirrored = _mirrored(batch.clauses if self._by_clause else batch.mask)
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            vectors = self.dropout(vectors)
            ahead, reversed_back = forwards(vectors)[0], backwards(at(vectors, mirrored))[0]
            back = at(reversed_back, mirrored)
            vectors = torch.cat([ahead, back], dim=-1)
        last = batch.mask.sum(1, keepdim=True) - 1
        finals = [at(states, last).squeeze(1) for states in (ahead, reversed_back)]
        if self._side_by_side:
            return Encoded(batch, vectors, torch.cat(finals, dim=1))
        return Encoded(batch, ahead + back, finals[0] + finals[1])


def _mirrored(runs: Tensor) -> Tensor:
    """[B, L] -> [B, L]: the positions that reverse each run of equal values in its place."""
    together = runs[:, :, None] == runs[:, None, :]
    return 2 * together.byte().argmax(2) + together.sum(2) - 1 - torch.arange(runs.shape[1], device=runs.device)

"""The recurrent encoder that reads forwards only."""

from torch import Tensor, nn

from sumwise.lab.nn.rows import at
from sumwise.lab.nn.words.batch import Encoded, WordBatch
from sumwise.lab.nn.words.recurrent import CELLS, StateSettings


class OneWayEncoder(nn.Module):
    def __init__(self, input_width: int, settings: StateSettings) -> None:
        super().__init__()
        widths = [input_width] + [settings.width] * (settings.depth - 1)
        self.layers = nn.ModuleList(CELLS[settings.cell](width, settings.width, batch_first=True) for width in widths)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, vectors: Tensor, batch: WordBatch) -> Encoded:
        """`vectors` is [B, L, input width]. The problem's vector is the state at its last word."""
        for layer in self.layers:
            vectors = layer(self.dropout(vectors))[0]
        return Encoded(batch, vectors, at(vectors, batch.mask.sum(1, keepdim=True) - 1).squeeze(1))

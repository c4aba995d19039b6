"""Beam search over any decoder, a whole batch at a time. N counts the live hypotheses, and S the symbols."""

import math
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from sumwise.lab.nn.rows import rows_where

# A hypothesis this far behind its problem's best finished one, in log-probability, is not worth finishing.
_HOPELESS = 10.0


class Decoding(Protocol):
    """Starts with one hypothesis for each problem. It must end each one in time, by ruling symbols out."""

    def predict(self) -> Tensor:
        """[N, S]: the log-probability of each next symbol; -inf for one that is ruled out."""

    def advance(self, rows: Tensor, symbols: Tensor) -> Tensor:
        """Extend hypothesis `rows[i]` by `symbols[i]`, and say which that ends. The others are the new live ones."""


class Hypothesis(NamedTuple):
    symbols: list[int]
    log_probability: float


def beam_search(decoding: Decoding, problems: int, width: int, device: torch.device) -> list[list[Hypothesis]]:
    """For each problem, up to `width` finished hypotheses, the likeliest first. Width 1 is greedy decoding."""
    scores = torch.full((problems, width), -math.inf, device=device)
    scores[:, 0] = 0
    is_live = scores == 0
    written = torch.empty(problems, width, 0, dtype=torch.long, device=device)
    firsts = torch.arange(problems, device=device)[:, None] * width
    while is_live.any():
        predicted = decoding.predict().to(scores)
        size = predicted.shape[1]
        # A finished hypothesis competes on, unchanged, in the place of the first symbol.
        options = scores.new_full((problems, width, size), -math.inf)
        options[..., 0] = scores
        options[is_live] = scores[is_live][:, None] + predicted
        best_finished = scores.masked_fill(is_live, -math.inf).amax(1, keepdim=True)
        scores, picks = options.flatten(1).topk(width)
        scores = scores.masked_fill(scores < best_finished - _HOPELESS, -math.inf)

        parents, symbols = firsts + picks // size, picks % size
        live_rows = is_live.flatten().cumsum(0) - 1
        is_live = is_live.flatten()[parents] & scores.isfinite()
        written = torch.cat([written.flatten(0, 1)[parents], symbols.where(is_live, -1)[..., None]], dim=2)
        has_ended = decoding.advance(live_rows[parents[is_live]], symbols[is_live])
        is_live.view(-1)[rows_where(is_live.flatten())[has_ended]] = False
    return [
        [
            Hypothesis([symbol for symbol in symbols if symbol >= 0], score)
            for symbols, score in zip(beam, beam_scores, strict=True)
            if math.isfinite(score)
        ]
        for beam, beam_scores in zip(written.tolist(), scores.tolist(), strict=True)
    ]

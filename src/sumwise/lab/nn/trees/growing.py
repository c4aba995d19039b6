"""The tree decoder on its own choices, in prefix order."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from sumwise.lab.nn.rows import at, rows_where, take
from sumwise.lab.nn.trees.decoder import TreeDecoder, symbol_vectors
from sumwise.lab.nn.trees.readers import Reading
from sumwise.lab.nn.words.batch import Encoded


class _Stacks(NamedTuple):
    """For each of N hypotheses, the operators whose subtrees are unfinished, outermost first."""

    depths: Tensor  # [N]
    parents: Tensor  # [N, D, 3H]
    lefts: Tensor  # [N, D, H]
    has_left: Tensor  # [N, D]


class GrowingTrees:
    """A `Decoding`. It writes in place, so it is not for training."""

    # Of the latest `predict`.
    reading: Reading

    def __init__(self, decoder: TreeDecoder, encoded: Encoded) -> None:
        self._decoder, self._quantities = decoder, encoded.batch.quantities
        self._memory, self._goals, self._constants = decoder.start(encoded)
        size, width = self._goals.shape
        # [N]: the leaves that each tree still needs.
        self._open = self._quantities.new_ones(size)
        self._room = decoder.symbols.max_length
        zeros = self._goals.new_zeros
        self._stacks = _Stacks(self._open - 1, zeros(size, 0, 3 * width), zeros(size, 0, width), zeros(size, 0).bool())

    def predict(self) -> Tensor:
        self.reading = reading = self._decoder.reader.read(self._memory, self._goals)
        self._vectors = symbol_vectors(reading.memory, self._constants, self._quantities)
        is_quantity, symbols = self._quantities >= 0, self._decoder.symbols
        predicted = self._decoder.predictor(torch.cat([self._goals, reading.context], 1), self._vectors, is_quantity)
        predicted[:, symbols.first_quantity :].masked_fill_(~is_quantity, -math.inf)
        predicted[self._open + 2 > self._room, : len(symbols.operators)] = -math.inf
        return predicted

    def advance(self, rows: Tensor, symbols: Tensor) -> Tensor:
        is_operator = symbols < len(self._decoder.symbols.operators)
        still_open = self._open[rows] + torch.where(is_operator, 1, -1)
        goes_on = still_open > 0
        if goes_on.any():
            self._open, self._room = still_open[goes_on], self._room - 1
            self._extend(rows[goes_on], symbols[goes_on], is_operator[goes_on])
        return ~goes_on

    def _extend(self, rows: Tensor, symbols: Tensor, is_operator: Tensor) -> None:
        reading, vectors = take(self.reading, rows), at(take(self._vectors, rows), symbols[:, None]).squeeze(1)
        self._quantities, self._stacks = self._quantities[rows], take(self._stacks, rows)
        self._memory, interim = self._decoder.reader.settle(reading)
        self._goals = torch.empty_like(interim)
        if len(operators := rows_where(is_operator)):
            self._open_subtrees(operators, torch.cat([interim, reading.context, vectors], dim=1)[operators])
        if len(leaves := rows_where(~is_operator)):
            self._close_subtrees(leaves, vectors[leaves])

    def _open_subtrees(self, rows: Tensor, new_parents: Tensor) -> None:
        depths, parents, lefts, has_left = self._stacks
        tops = depths[rows]
        if tops.max() == has_left.shape[1]:
            parents, lefts, has_left = pad(parents, (0, 0, 0, 1)), pad(lefts, (0, 0, 0, 1)), pad(has_left, (0, 1))
            self._stacks = _Stacks(depths, parents, lefts, has_left)
        parents[rows, tops], has_left[rows, tops], depths[rows] = new_parents, False, tops + 1
        self._goals[rows] = self._decoder.goals.left(new_parents)

    def _close_subtrees(self, rows: Tensor, subtrees: Tensor) -> None:
        """Merge upwards until each finished subtree is a left one, then turn to its sibling."""
        (depths, parents, lefts, has_left), goals = self._stacks, self._decoder.goals
        tops = depths[rows] - 1
        while len(due := rows_where(has_left[rows, tops])):
            place = rows[due], tops[due]
            subtrees[due] = goals.merge(parents[place].chunk(3, dim=1)[2], lefts[place], subtrees[due])
            tops[due] -= 1
        lefts[rows, tops], has_left[rows, tops], depths[rows] = subtrees, True, tops + 1
        self._goals[rows] = goals.right(parents[rows, tops], subtrees)

"""The order in which training visits the nodes of gold trees, so that as many as possible go through at once."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from sumwise.expansion.scorer import Integers
from sumwise.lab.nn.devices import send
from sumwise.lab.nn.symbols import Symbols

NONE = -1
# The wave of the subtrees that no goal waits for: those that end the expression.
LAST = 1 << 20


class Plan(NamedTuple):
    """One entry for each node of each tree, in prefix order."""

    # Nodes, or NONE.
    parents: Tensor
    lefts: Tensor
    rights: Tensor
    symbols: Tensor
    # Bit q is set if the problem's q-th quantity has this leaf's value.
    equals: Tensor
    # Nodes of one wave are read together.
    waves: Tensor
    # An operator's subtree is summed up before this wave, and in this round among those that are.
    merge_waves: Tensor
    merge_rounds: Tensor
    owners: Tensor

    @classmethod
    def of(cls, trees: Sequence[Integers], device: torch.device) -> "Plan":
        sizes = np.array([len(tree) for tree in trees])
        owners = np.repeat(np.arange(len(trees)), sizes)
        nodes = np.concatenate(trees)
        links = nodes[:, :3]
        links += np.where(links == NONE, 0, (sizes.cumsum() - sizes)[owners, None])
        return cls(*send(np.vstack([nodes.T, owners]), device))


def plan_tree(prefix: Sequence[int], values: Sequence[Fraction], symbols: Symbols, *, in_order: bool) -> Integers:
    """[nodes, fields]: one tree's part of a `Plan`, made once for the run.

    `in_order` gives each node a wave of its own. Otherwise a wave is a level, and all subtrees are summed up first.
    """
    nodes = np.zeros((len(prefix), len(Plan._fields) - 1), np.int64)

    def visit(node: int, parent: int, depth: int, is_waited_for: bool) -> tuple[int, int]:
        """Gives the position after the node's subtree, and the round in which that is summed up."""
        symbol, wave = prefix[node], node if in_order else depth
        if symbol >= len(symbols.operators):
            value = values[symbol - symbols.first_quantity] if symbol >= symbols.first_quantity else None
            equals = sum(1 << position for position, other in enumerate(values) if other == value)
            nodes[node] = parent, NONE, NONE, symbol, equals, wave, NONE, NONE
            return node + 1, 0
        right, left_round = visit(node + 1, node, depth + 1, True)
        end, right_round = visit(right, node, depth + 1, is_waited_for)
        # In order, the left subtree was summed up in an earlier wave.
        merge_round = 1 + (right_round if in_order else max(left_round, right_round))
        merge_wave = NONE if parent == NONE else LAST if not is_waited_for else end if in_order else 0
        nodes[node] = parent, node + 1, right, symbol, 0, wave, merge_wave, merge_round
        return end, merge_round

    visit(0, NONE, 0, False)
    return nodes

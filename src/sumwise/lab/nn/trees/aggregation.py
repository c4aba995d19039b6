"""State aggregation (Wu et al., EMNLP 2020): a goal hears the whole tree so far, not only its elder sibling.

T counts the nodes written so far, which is the same for all N trees.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from sumwise.lab.nn.rows import at, take
from sumwise.lab.nn.trees.decoder import TreeDecoder
from sumwise.lab.nn.trees.goals import Gated
from sumwise.lab.nn.trees.growing import GrowingTrees
from sumwise.lab.nn.trees.plan import Plan
from sumwise.lab.nn.trees.teacher_forcing import TeacherForcedTrees
from sumwise.lab.nn.words.batch import Encoded

_PASSES = 2


class PartialTrees(NamedTuple):
    """Unfinished trees, with their nodes in prefix order."""

    states: Tensor  # [N, T, H]
    # [N, T, 3H]: each node's goal, context and symbol vector.
    nodes: Tensor
    # [N, T, T]: undirected, with self-loops.
    edges: Tensor
    # [N, T]: the children that each node still lacks.
    vacancies: Tensor

    @classmethod
    def empty(cls, problems: Tensor) -> "PartialTrees":
        (size, width), zeros = problems.shape, problems.new_zeros
        return cls(zeros(size, 0, width), zeros(size, 0, 3 * width), zeros(size, 0, 0), zeros(size, 0).long())

    def next_parents(self) -> Tensor:
        """[N, T]: marks the node that the next one hangs from, which is the latest that lacks a child."""
        lacks = self.vacancies > 0
        return lacks & (lacks.cumsum(1) == lacks.sum(1, keepdim=True))

    def with_node(self, node: Tensor, is_operator: Tensor) -> "PartialTrees":
        """[N, 3H], [N]. A node's state starts as its symbol's vector."""
        is_parent = self.next_parents()
        edges = pad(self.edges, (0, 1, 0, 1))
        edges[:, -1] = edges[:, :, -1] = pad(is_parent, (0, 1), value=True).to(edges)
        return PartialTrees(
            torch.cat([self.states, node.chunk(3, dim=1)[2][:, None]], dim=1),
            torch.cat([self.nodes, node[:, None]], dim=1),
            edges,
            torch.cat([self.vacancies - is_parent.long(), 2 * is_operator[:, None]], dim=1),
        )


class AggregatedGoals(nn.Module):
    """In the place of `Goals`."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.root_goal, self.child_goal = Gated(1, width, dropout), Gated(2, width, dropout)
        self.seeds = nn.Linear(3 * width, 2 * width)
        self.passes = nn.ModuleList(nn.Linear(width, width) for _ in range(_PASSES))
        # With torch's smaller default, a state would fade to nothing within a few steps.
        for layer in self.passes:
            nn.init.kaiming_normal_(layer.get_parameter("weight"), nonlinearity="relu")
        nn.init.normal_(self.seeds.weight, std=(3 * width) ** -0.5)
        self.dropout = nn.Dropout(dropout)

    def root(self, problems: Tensor) -> Tensor:
        return self.root_goal(problems)

    def after(self, trees: PartialTrees, node: Tensor, is_operator: Tensor) -> tuple[PartialTrees, Tensor]:
        """The trees with one more node, which must not finish them, and their next goals [N, H]."""
        trees = trees.with_node(node, is_operator)
        states, weights = trees.states, trees.edges / trees.edges.sum(2, keepdim=True)
        for layer in self.passes:
            states = layer(weights @ states).relu()
        parents = trees.next_parents().byte().argmax(1, keepdim=True)  # [N, 1]
        left, right = self.seeds(self.dropout(at(trees.nodes, parents).squeeze(1))).tanh().chunk(2, dim=1)
        seeds = left.where(is_operator[:, None], right)
        return trees._replace(states=states), self.child_goal(at(states, parents).squeeze(1), seeds)


class TeacherForcedAggregation(TeacherForcedTrees):
    in_order = True

    def __init__(self, decoder: TreeDecoder[AggregatedGoals], encoded: Encoded, plan: Plan) -> None:
        self._trees = PartialTrees.empty(encoded.problem)
        # The problems whose rows `_trees` holds.
        self._unfinished = plan.owners.unique()
        super().__init__(decoder, encoded, plan)

    def _child_goals(self, nodes: Tensor) -> Tensor:
        owners, latest = self._plan.owners[nodes], nodes - 1
        trees = take(self._trees, torch.searchsorted(self._unfinished, owners))
        is_operator = self._plan.symbols[latest] < len(self._decoder.symbols.operators)
        self._trees, goals = self._decoder.goals.after(trees, self._parents(latest), is_operator)
        self._unfinished = owners
        return goals

    def _merge(self, wave: int) -> None:
        """No subtree is summed up."""


class GrowingAggregation(GrowingTrees):
    def __init__(self, decoder: TreeDecoder[AggregatedGoals], encoded: Encoded) -> None:
        super().__init__(decoder, encoded)
        self._trees = PartialTrees.empty(encoded.problem)

    def _extend(self, rows: Tensor, symbols: Tensor, is_operator: Tensor) -> None:
        reading = take(self.reading, rows)
        self._memory, self._quantities = reading.memory, self._quantities[rows]
        node = torch.cat([reading.goals, reading.context, self._vectors[rows, symbols]], dim=1)
        self._trees, self._goals = self._decoder.goals.after(take(self._trees, rows), node, is_operator)

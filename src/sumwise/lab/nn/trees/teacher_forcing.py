"""The tree decoder on gold trees. M counts the nodes of a batch's trees."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from sumwise.lab.nn.additive import hide
from sumwise.lab.nn.pooling import batch_mean
from sumwise.lab.nn.rows import at, rows_where, take
from sumwise.lab.nn.trees.decoder import TreeDecoder, symbol_vectors
from sumwise.lab.nn.trees.plan import LAST, NONE, Plan
from sumwise.lab.nn.trees.readers import Reading
from sumwise.lab.nn.words.batch import Encoded

_COMMUTATIVE = ("+", "*")


class TeacherForcedTrees:
    """Runs the decoder along a plan, a wave at a time. No symbol is predicted until the end, and then all at once."""

    # Whether the plan must give each node a wave of its own, whatever the reader.
    in_order = False

    def __init__(self, decoder: TreeDecoder, encoded: Encoded, plan: Plan) -> None:
        self._decoder, self._plan, self._quantities = decoder, plan, encoded.batch.quantities
        self._memory, roots, self._constants = decoder.start(encoded)
        # The problems whose rows `_memory` holds.
        self._remembered = torch.arange(len(roots), device=roots.device)
        # Each [M, H], filled in as the waves go.
        self._goals = self._interim = self._contexts = roots.new_zeros(len(plan.symbols), roots.shape[1])
        self._vectors = self._subtrees = self._goals
        # Each wave's nodes, and what they chose from [n, S, H].
        self._choices: list[tuple[Tensor, Tensor]] = []

        if not decoder.reader.evolves:
            every_node = torch.arange(len(plan.symbols), device=roots.device)
            self._offer(every_node, take(symbol_vectors(self._memory, self._constants, self._quantities), plan.owners))
        for wave in range(int(plan.waves.max()) + 1):
            self._merge(wave)
            nodes = rows_where(plan.waves == wave)
            self._read(nodes, self._child_goals(nodes) if wave else roots)

    def symbol_loss(self) -> Tensor:
        """The mean over nodes. Pointing at any quantity of the gold one's value is right."""
        nodes, vectors = (torch.cat(parts) for parts in zip(*self._choices, strict=True))
        plan = take(self._plan, nodes)
        queries = take(torch.cat([self._goals, self._contexts], dim=1), nodes)
        predicted = self._decoder.predictor(queries, vectors, self._quantities[plan.owners] >= 0)
        symbols = torch.arange(predicted.shape[1], device=nodes.device)
        is_equal = (plan.equals[:, None] >> symbols[: self._quantities.shape[1]]) & 1 == 1
        is_right = (symbols == plan.symbols[:, None]) | pad(is_equal, (self._decoder.symbols.first_quantity, 0))
        return batch_mean(-hide(predicted, is_right).logsumexp(1).sum(), len(nodes))

    def commutative_loss(self) -> Tensor:
        """At each + and *, the goal that would follow the right operand should be the left one's. The mean distance."""
        plan = self._plan
        numbers = [n for n, operator in enumerate(self._decoder.symbols.operators) if operator in _COMMUTATIVE]
        nodes = rows_where(torch.isin(plan.symbols, plan.symbols.new_tensor(numbers)))
        self._merge(LAST)
        swapped = self._decoder.goals.right(self._parents(nodes), take(self._subtrees, plan.rights[nodes]), drop=False)
        return batch_mean((swapped - take(self._goals, plan.lefts[nodes])).norm(dim=1).sum(), len(nodes))

    def _child_goals(self, nodes: Tensor) -> Tensor:
        goals, parents = self._decoder.goals, self._plan.parents[nodes]
        elders = self._plan.lefts[parents]
        result = self._goals.new_zeros(len(nodes), self._goals.shape[1])
        if len(left := rows_where(elders == nodes)):
            result = result.index_copy(0, left, goals.left(self._parents(parents[left])))
        if len(right := rows_where(elders != nodes)):
            siblings = take(self._subtrees, elders[right])
            result = result.index_copy(0, right, goals.right(self._parents(parents[right]), siblings))
        return result

    def _parents(self, nodes: Tensor) -> Tensor:
        return torch.cat([take(part, nodes) for part in (self._interim, self._contexts, self._vectors)], dim=1)

    def _read(self, nodes: Tensor, goals: Tensor) -> None:
        reader, owners = self._decoder.reader, self._plan.owners[nodes]
        memory = self._memory if torch.equal(owners, self._remembered) else take(self._memory, owners)
        reading = reader.read(memory, goals)
        self._goals = self._goals.index_copy(0, nodes, goals)
        self._contexts = self._contexts.index_copy(0, nodes, reading.context)
        if reader.evolves:
            self._offer(nodes, symbol_vectors(reading.memory, self._constants, self._quantities[owners]))
            self._carry(nodes, reading)
        else:
            self._interim = self._interim.index_copy(0, nodes, reader.settle(reading)[1])

    def _carry(self, nodes: Tensor, reading: Reading) -> None:
        """Keep the memory of the trees that go on, which are exactly those of the next wave."""
        owners = self._plan.owners
        going_on = rows_where(pad(owners, (0, 1), value=NONE)[nodes + 1] == owners[nodes])
        if len(going_on):
            kept = reading if len(going_on) == len(nodes) else take(reading, going_on)
            self._memory, interim = self._decoder.reader.settle(kept)
            self._remembered = owners[nodes[going_on]]
            self._interim = self._interim.index_copy(0, nodes[going_on], interim)

    def _offer(self, nodes: Tensor, vectors: Tensor) -> None:
        self._choices.append((nodes, vectors))
        chosen = at(vectors, self._plan.symbols[nodes, None]).squeeze(1)
        self._vectors = self._vectors.index_copy(0, nodes, chosen)
        self._subtrees = self._subtrees.index_copy(0, nodes, chosen)  # an operator's is replaced when it is merged

    def _merge(self, wave: int) -> None:
        plan = self._plan
        is_due = plan.merge_waves == wave
        for merge_round in plan.merge_rounds[is_due].unique():
            nodes = rows_where(is_due & (plan.merge_rounds == merge_round))
            operands = (take(self._subtrees, side[nodes]) for side in (plan.lefts, plan.rights))
            merged = self._decoder.goals.merge(take(self._vectors, nodes), *operands)
            self._subtrees = self._subtrees.index_copy(0, nodes, merged)

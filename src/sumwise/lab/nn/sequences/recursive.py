"""A recursive network that chooses the operators of a template."""

import torch
from torch import Tensor, nn

from sumwise.lab.nn.rows import at
from sumwise.lab.nn.sequences.lstm import DotAttention
from sumwise.lab.nn.sequences.notations import Template
from sumwise.lab.nn.sequences.writing import Memory
from sumwise.lab.nn.words.batch import Encoded
from sumwise.text.problem import MAX_QUANTITIES


class RecursiveNetwork(nn.Module):
    """A node's vector is made from its two operands' alone, so no choice of operator bears on another."""

    def __init__(self, notation: Template, width: int, node_width: int) -> None:
        super().__init__()
        self._notation = notation
        self.attention = DotAttention(width, node_width)
        self.constants = nn.Embedding(len(notation.symbols.constants), node_width)
        self.join = nn.Linear(2 * node_width, node_width)
        self.logits = nn.Linear(node_width, len(notation.symbols.operators))

    def leaves(self, encoded: Encoded) -> Tensor:
        """[B, leaf tokens, node width]: each quantity after attending to its text, then the constants."""
        positions = encoded.batch.quantities.clamp(min=0)
        quantities = self.attention(at(encoded.words, positions), Memory.of(encoded))
        quantities = nn.functional.pad(quantities, (0, 0, 0, MAX_QUANTITIES - positions.shape[1]))
        return torch.cat([quantities, self.constants.weight.tanh().expand(len(positions), -1, -1)], dim=1)

    def forward(self, leaves: Tensor, templates: Tensor) -> Tensor:
        """[N, leaf tokens, node width], [N, T] -> [N, T, operators]: logits, meaningful where an operator stands."""
        notation, positions = self._notation, torch.arange(templates.shape[1], device=templates.device)
        is_operator, depths = notation.is_operator(templates), notation.depths(templates)
        # In postfix, a right operand ends just before its operator, and a left one where the depth was last the same.
        rights = (positions - 1).clamp(min=0).expand_as(templates)
        lefts = (positions * (depths[:, :, None] == depths[:, None, :]).tril(-1)).amax(2)
        nodes = at(leaves, (templates - notation.first_quantity).clamp(min=0))
        # Each round settles one more level of every tree.
        for _ in range(max(1, int(is_operator.sum(1).max()))):
            joined = self.join(torch.cat([at(nodes, lefts), at(nodes, rights)], dim=2)).tanh()
            nodes = joined.where(is_operator[..., None], nodes)
        return self.logits(nodes)

"""CogSolver's knowledge-aware module: each goal passes messages over the problem graph as it reads."""

from typing import Literal, NamedTuple

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import linear, normalize, one_hot, relu

from sumwise.lab.nn.additive import split_linear, weighted_sum
from sumwise.lab.nn.trees.readers import ClauseReader, Clauses, Memory, Reader, Reading
from sumwise.lab.nn.words.batch import Encoded
from sumwise.settings import Settings

_TINY = 1e-6


class ApplySettings(Settings):
    # Off, word and operator states stay as the encoder left them.
    semantics: bool = True
    # Off, word-operator relations stay as they were stored.
    relations: bool = True

    # The rest default to the authors' implementation. Their slides have 0, "plain", "pairwise" and false.
    # The least weight that a gate gives the old value.
    gate_floor: float = Field(0.99, ge=0, le=1)
    # "scaled" messages are mapped and then of unit length, or means; "plain" ones are weighted sums.
    messages: Literal["scaled", "plain"] = "scaled"
    # Whether a word's new relations are proposed from all operators at once, or from each alone.
    proposals: Literal["joint", "pairwise"] = "joint"
    # Whether the pass down to the goal has the weights of the pass up from it.
    shared_passes: bool = True


class Edges(NamedTuple):
    mask: Tensor  # [N, L]
    word_word: Tensor  # [N, L, L]
    dependency: Tensor  # [N, L, L]
    word_operator: Tensor  # [N, L, C]


class ProblemGraph(NamedTuple):
    clauses: Clauses
    edges: Edges
    # [N, L, 2H]: what each word hears from related words and from those that it has an arc to.
    messages: Tensor | None = None
    # [N, L, H]: their part in the word's new state.
    heard: Tensor | None = None


class _GatedUpdate(nn.Module):
    def __init__(self, width: int, floor: float) -> None:
        super().__init__()
        self.gate, self.new = nn.Linear(2 * width, width), nn.Linear(width, width)
        self._floor = floor

    def forward(self, old: Tensor, message: Tensor) -> Tensor:
        return _keep(self.gate(torch.cat([old, message], dim=-1)), old, relu(self.new(message)), self._floor)


def _keep(gate_logits: Tensor, old: Tensor, new: Tensor, floor: float) -> Tensor:
    gate = gate_logits.sigmoid()
    return torch.addcmul(gate.clamp(min=floor) * old, 1 - gate, new)


class _RelationUpdate(nn.Module):
    def __init__(self, width: int, operators: int, settings: ApplySettings) -> None:
        super().__init__()
        self._is_joint, self._floor = settings.proposals == "joint", settings.gate_floor
        at_once = operators if self._is_joint else 1
        # Each gives a gate and a proposal for the operators that it sees at once.
        self.words, self.operators = split_linear((width, at_once * width), 2 * at_once)
        self.proposal = nn.Linear(2 * at_once, at_once)

    def forward(self, relations: Tensor, words: Tensor, operators: Tensor) -> Tensor:
        """[N, L, C], [N, L, H], [N, C, H] -> [N, L, C]"""
        if self._is_joint:
            lengths = words.norm(dim=-1, keepdim=True).clamp(min=_TINY)
            of_words = linear(words, self.words.weight) / lengths + self.words.bias
            gates, proposed = (of_words + self.operators(_unit(operators).flatten(1))[:, None]).chunk(2, dim=-1)
            proposed = self.proposal(torch.cat([relations, proposed], dim=-1))
        else:
            gates, proposed = (self.words(words)[:, :, None] + self.operators(operators)[:, None]).unbind(-1)
            proposed = self.proposal(torch.stack([relations, proposed], dim=-1)).squeeze(-1)
        return relu(proposed).softmax(-1).lerp(relations, gates.sigmoid().clamp(min=self._floor))


def _unit(vectors: Tensor) -> Tensor:
    return normalize(vectors, dim=-1, eps=_TINY)


class KnowledgeAwareReader(Reader):
    """Reading goes goal → words → operators → relations, and settling goes operators → words → interim goal.

    The messages between words are the costly part. One step's settling and the next step's reading need the same ones,
    so they are worked out once. Messages from the goal or the operators are mapped before they are spread over words.
    """

    evolves = True

    def __init__(self, width: int, operators: int, dropout: float, settings: ApplySettings) -> None:
        super().__init__()
        self._settings, self._is_scaled = settings, settings.messages == "scaled"
        self.attention = ClauseReader(width, dropout)

        def message_map() -> nn.Module:
            return nn.Linear(width, width) if self._is_scaled else nn.Identity()

        self.from_related, self.from_arcs, self.from_operators = message_map(), message_map(), message_map()
        self.down_source, self.down_messages = split_linear((width, 2 * width), width)
        self.goal_update = _GatedUpdate(width, settings.gate_floor)
        if settings.semantics:
            self.from_goal, self.from_words = message_map(), message_map()
            self.gate_word, self.gate_source, self.gate_messages = split_linear((width, width, 2 * width), width)
            self.operator_update = _GatedUpdate(width, settings.gate_floor)
            if not settings.shared_passes:
                self.up_source, self.up_messages = split_linear((width, 2 * width), width)
        if settings.relations:
            self.relation_update = _RelationUpdate(width, operators, settings)

    def begin(self, encoded: Encoded, operators: Tensor) -> Memory:
        assert encoded.relations is not None
        (word_word, word_operator), mask = encoded.relations, encoded.batch.mask
        arcs = one_hot(encoded.batch.heads, mask.shape[1]).bool()
        itself = torch.eye(mask.shape[1], dtype=torch.bool, device=mask.device)
        dependency = ((arcs | arcs.mT) & ~itself) | (itself & self._is_scaled)
        edges = Edges(mask, word_word * mask[:, None, :], dependency.to(word_word), word_operator * mask[..., None])
        clauses = self.attention.begin(encoded, operators).own
        return Memory(encoded.words, operators, self._listen(encoded.words, clauses, edges))

    def read(self, memory: Memory, goals: Tensor) -> Reading:
        words, operators, graph = memory
        reading = self.attention.read(memory._replace(own=graph.clauses), goals)
        edges = graph.edges
        if self._settings.semantics:
            words = self._goal_to_words(words, goals, reading.weights, graph)
            operators = self.operator_update(operators, self._words_to_operators(words, edges.word_operator))
            graph = ProblemGraph(graph.clauses._replace(word_keys=None), edges)  # without what is now out of date
        if self._settings.relations:
            relations = self.relation_update(edges.word_operator, words, operators) * edges.mask[..., None]
            graph = graph._replace(edges=edges._replace(word_operator=relations))
        return reading._replace(memory=Memory(words, operators, graph))

    def settle(self, reading: Reading) -> tuple[Memory, Tensor]:
        words, operators, graph = reading.memory
        if self._settings.semantics:
            clauses = graph.clauses._replace(word_keys=self.attention.words.key(words))
            graph = self._listen(words, clauses, graph.edges)
        sources, strengths = self.from_operators(operators), graph.edges.word_operator
        if self._is_scaled:  # the length of each word's sum, from the operators' inner products
            squares = (strengths @ (sources @ sources.mT) * strengths).sum(-1, keepdim=True)
            strengths = strengths / squares.clamp(min=_TINY**2).sqrt()
        passed = torch.baddbmm(graph.heard + self.down_source.bias, strengths, linear(sources, self.down_source.weight))
        message = weighted_sum(reading.weights, relu(passed))
        if self._is_scaled:
            message = message / graph.edges.mask.sum(1, keepdim=True)
        return Memory(words, operators, graph), self.goal_update(reading.goals, message)

    def _listen(self, words: Tensor, clauses: Clauses, edges: Edges) -> ProblemGraph:
        sums = edges.word_word @ self.from_related(words), edges.dependency @ self.from_arcs(words)
        messages = torch.cat([_unit(part) if self._is_scaled else part for part in sums], dim=-1)
        return ProblemGraph(clauses, edges, messages, self.down_messages(messages))

    def _goal_to_words(self, words: Tensor, goals: Tensor, weights: Tensor, graph: ProblemGraph) -> Tensor:
        def spread(layer: nn.Linear) -> Tensor:
            if self._is_scaled:  # unit length cancels a word's weight, so all words get the same message
                return layer(source)[:, None]
            mapped = weights[..., None] * linear(source, layer.weight)[:, None]
            return mapped if layer.bias is None else mapped + layer.bias

        source = _unit(self.from_goal(goals)) if self._is_scaled else goals
        if self._settings.shared_passes:
            assert graph.heard is not None
            new = spread(self.down_source) + graph.heard
        else:
            new = spread(self.up_source) + self.up_messages(graph.messages)
        gates = self.gate_word(words) + self.gate_messages(graph.messages) + spread(self.gate_source)
        return _keep(gates, words, relu(new), self._settings.gate_floor)

    def _words_to_operators(self, words: Tensor, relations: Tensor) -> Tensor:
        """[N, L, H], [N, L, C] -> [N, C, H]"""
        if not isinstance(self.from_words, nn.Linear):
            return relations.mT @ words
        strengths = relations.mT / (relations.mT > 0).sum(-1, keepdim=True).clamp(min=1)
        return (
            linear(strengths @ words, self.from_words.weight) + strengths.sum(-1, keepdim=True) * self.from_words.bias
        )

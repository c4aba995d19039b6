"""A word encoder joined to the tree decoder: training and solving for every goal-driven model."""

from collections.abc import Sequence
from typing import ClassVar, cast

import torch
from torch import Tensor, nn

from sumwise.expansion.ranking import Prediction
from sumwise.expansion.scorer import Integers
from sumwise.expr.canonical import to_form
from sumwise.lab.data.equations.examples import TrainingRow
from sumwise.lab.models.base import Instance
from sumwise.lab.models.beams import checked, rank_by_value
from sumwise.lab.models.word_level import WordModel
from sumwise.lab.nn.beam import Hypothesis, beam_search
from sumwise.lab.nn.trees.decoder import TreeDecoder
from sumwise.lab.nn.trees.growing import GrowingTrees
from sumwise.lab.nn.trees.plan import Plan, plan_tree
from sumwise.lab.nn.trees.teacher_forcing import TeacherForcedTrees
from sumwise.lab.nn.words.batch import Encoded, WordBatch
from sumwise.lab.words.tokens import WordedProblem
from sumwise.text import Problem
from sumwise.text.tokens import TokenizedProblem


class GoalDrivenModel(WordModel[Integers]):
    """A subclass builds the two parts."""

    # Takes the words' vectors and their batch, and gives an `Encoded`.
    word_encoder: nn.Module
    decoder: TreeDecoder
    # What runs the decoder on gold trees, and on its own choices.
    teacher_forced_trees: ClassVar[type[TeacherForcedTrees]] = TeacherForcedTrees
    growing_trees: ClassVar[type[GrowingTrees]] = GrowingTrees

    def prepare(self, row: TrainingRow) -> Instance[Integers]:
        tokens, example = self.read(row)
        prefix, values = self.symbols.prefix(example.gold), example.problem.values
        in_order = self.decoder.reader.evolves or self.teacher_forced_trees.in_order
        return Instance(tokens, plan_tree(prefix, values, self.symbols, in_order=in_order))

    def encode(self, problems: Sequence[TokenizedProblem]) -> Encoded:
        batch = WordBatch.of(cast(Sequence[WordedProblem], problems), self.vectors.weight.device)
        return self.word_encoder(self.embed(batch), batch)

    def teacher_force(self, instances: Sequence[Instance[Integers]]) -> TeacherForcedTrees:
        encoded = self.encode([instance.tokens for instance in instances])
        plan = Plan.of([instance.label for instance in instances], encoded.words.device)
        return self.teacher_forced_trees(self.decoder, encoded, plan)

    def forward(self, instances: Sequence[Instance[Integers]]) -> Tensor:
        return self.teacher_force(instances).symbol_loss()

    @torch.no_grad()
    def decode(self, batch: Sequence[TokenizedProblem]) -> list[list[Hypothesis]]:
        """For each problem, expressions in prefix order, the likeliest first."""
        trees = self.growing_trees(self.decoder, self.encode(batch))
        return checked(beam_search(trees, len(batch), self.settings.symbols.beam, self.vectors.weight.device))

    def predict(self, batch: Sequence[TokenizedProblem]) -> list[list[Prediction]]:
        return [
            [
                Prediction(to_form(self.symbols.from_prefix(one.symbols)), probability)
                for one, probability in self.rank(beam, item.problem)
            ]
            for item, beam in zip(batch, self.decode(batch), strict=True)
        ]

    def rank(self, beam: Sequence[Hypothesis], problem: Problem) -> list[tuple[Hypothesis, float]]:
        return rank_by_value(beam, self.symbols.from_prefix, problem)

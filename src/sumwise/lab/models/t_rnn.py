"""T-RNN: Template-Based Math Word Problem Solvers with Recursive Neural Networks (Wang et al., AAAI 2019)."""

from collections.abc import Sequence
from itertools import islice
from typing import Self

import torch
from pydantic import Field
from torch import Tensor, nn

from sumwise.lab.data.equations.examples import Example
from sumwise.lab.models.beams import checked
from sumwise.lab.models.sequential import SequenceModel, SequenceSettings, mean_loss
from sumwise.lab.models.word_level import Pretrained
from sumwise.lab.nn.beam import Hypothesis
from sumwise.lab.nn.sequences.lstm import LstmDecoder, LstmSettings
from sumwise.lab.nn.sequences.notations import FIRST_OPERATOR, NO_TOKEN, Template
from sumwise.lab.nn.sequences.recursive import RecursiveNetwork
from sumwise.lab.nn.words.batch import WordBatch, padded
from sumwise.lab.nn.words.recurrent import RecurrentEncoder
from sumwise.lab.words.vocabulary import Vocabulary


class TRnnLayers(LstmSettings):
    # Each direction of both encoders has the whole width.
    width: int = Field(128, ge=1)


class TRnnSettings(SequenceSettings):
    layers: TRnnLayers = TRnnLayers()
    normalise: bool = True


class TRnn(SequenceModel):
    """One stage writes a template, and another fills in its operators. They share only a pretrained encoder."""

    architecture = "t-rnn"
    settings_type = TRnnSettings
    notation_type = Template
    notation: Template

    def __init__(self, settings: TRnnSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        self.word_encoder = RecurrentEncoder(self.input_width, settings.layers)
        self.decoder = LstmDecoder(self.notation.size, settings.words.width, settings.layers, attends=True)
        self.second_vectors = nn.Embedding(len(vocabulary.words), settings.words.width)
        self.second_encoder = RecurrentEncoder(self.input_width, settings.layers)
        self.recursive = RecursiveNetwork(self.notation, settings.layers.width, settings.words.width)

    @torch.no_grad()
    def start_from(self, earlier: Self | None, texts: Sequence[Sequence[int]], examples: Sequence[Example]) -> None:
        super().start_from(earlier, texts, examples)
        known = earlier.vectors.num_embeddings if earlier else 0
        self.second_vectors.weight[known:] = self.vectors.weight[known:] / self.settings.words.spread

    def _leaves(self, batch: WordBatch) -> Tensor:
        vectors = self.embed(batch) if self.encoder else self.second_vectors(batch.ids)
        return self.recursive.leaves(self.second_encoder(vectors, batch))

    def loss(self, batch: WordBatch, gold: Tensor) -> Tensor:
        """The first stage's, and the mean over the operators of the gold templates."""
        templates, is_operator = self.notation.blanked(gold), self.notation.is_operator(gold)
        logits = self.recursive(self._leaves(batch), templates)
        return super().loss(batch, templates) + mean_loss(logits, gold - FIRST_OPERATOR, is_operator)

    def decode(self, batch: WordBatch) -> list[list[Hypothesis]]:
        """Each template of the beam, with its likeliest operators."""
        beams, device = super().decode(batch), batch.ids.device
        drafts = [draft for beam in beams for draft in beam]
        templates = padded([draft.symbols for draft in drafts], NO_TOKEN, device)
        leaves = self._leaves(batch).repeat_interleave(torch.tensor(list(map(len, beams)), device=device), dim=0)
        scores, operators = self.recursive(leaves, templates).log_softmax(2).max(2)
        is_operator = self.notation.is_operator(templates)
        rows, totals = templates.where(~is_operator, FIRST_OPERATOR + operators), (scores * is_operator).sum(1)
        filled = (
            Hypothesis(row[: len(draft.symbols)], draft.log_probability + total)
            for draft, row, total in zip(drafts, rows.tolist(), totals.tolist(), strict=True)
        )
        return checked([sorted(islice(filled, len(beam)), key=lambda one: -one.log_probability) for beam in beams])

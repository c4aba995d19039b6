"""An encoder joined to a sequence decoder: training and solving for every model that writes from left to right."""

from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar, cast

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from sumwise.errors import UnusableRow
from sumwise.expansion.ranking import Prediction
from sumwise.expr import evaluate
from sumwise.expr.canonical import to_form
from sumwise.expr.normalising import Normaliser
from sumwise.lab.data.equations.examples import TrainingRow, usable_examples
from sumwise.lab.models.base import Instance
from sumwise.lab.models.beams import checked, rank_by_value
from sumwise.lab.models.word_level import Pretrained, WordModel, WordModelSettings
from sumwise.lab.nn.beam import Hypothesis, beam_search
from sumwise.lab.nn.pooling import batch_mean
from sumwise.lab.nn.rows import at
from sumwise.lab.nn.sequences.lstm import LstmSettings
from sumwise.lab.nn.sequences.notations import END, NO_TOKEN, Notation
from sumwise.lab.nn.sequences.writing import Memory, SequenceDecoder, Writing
from sumwise.lab.nn.words.batch import WordBatch, padded
from sumwise.lab.words.tokens import WordedProblem
from sumwise.lab.words.vocabulary import Vocabulary
from sumwise.text.problem import MAX_QUANTITIES
from sumwise.text.tokens import TokenizedProblem


class SequenceSettings(WordModelSettings):
    parsing: None = None
    layers: LstmSettings = LstmSettings()
    # The teacher-forcing ratio: the fraction of batches in which the decoder reads the gold tokens, not its own.
    forcing: float = Field(1.0, ge=0, le=1)
    # Train on each equation as the shortest equivalent one in the training data, its operands in the text's order.
    normalise: bool = False

    changeable: ClassVar[tuple[str, ...]] = (*WordModelSettings.changeable, "forcing", "normalise")


def mean_loss(logits: Tensor, gold: Tensor, counts: Tensor) -> Tensor:
    """[B, T, choices], [B, T], [B, T]: the mean cross-entropy of the places that count."""
    losses = cross_entropy(logits[counts], gold[counts], reduction="none")
    return batch_mean(losses.sum(), len(losses))


class SequenceModel(WordModel[list[int]]):
    """A subclass names its notation and builds the two parts."""

    notation_type: ClassVar[type[Notation]]
    settings: SequenceSettings
    # Takes the words' vectors and their batch, and gives an `Encoded`.
    word_encoder: nn.Module
    decoder: SequenceDecoder

    def __init__(self, settings: SequenceSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        self.notation, self._normaliser = self.notation_type(self.symbols), Normaliser()
        # The k-th is added to the k-th quantity's vector, which makes that a word of its own.
        table = self.encoder.token_vectors if self.encoder else self.vectors
        self.ordinals = nn.Embedding(MAX_QUANTITIES, table.embedding_dim)
        self.ordinals.weight.data *= table.weight.detach().std()

    def read_ahead(self, rows: Sequence[TrainingRow]) -> None:
        examples = usable_examples(rows, self.symbols.constants) if self.settings.normalise else []
        self._normaliser = Normaliser([example.gold for example in examples])

    def prepare(self, row: TrainingRow) -> Instance[list[int]]:
        tokens, example = self.read(row)
        gold, values = example.gold, example.problem.values
        # An equivalent equation may still divide by one of this problem's zeros, or need a constant the model lacks.
        if self.settings.normalise and evaluate(normal := self._normaliser(gold), values) == evaluate(gold, values):
            with suppress(UnusableRow):
                return Instance(tokens, self.notation.write(normal))
        return Instance(tokens, self.notation.write(gold))

    def batch_of(self, problems: Sequence[TokenizedProblem]) -> WordBatch:
        return WordBatch.of(cast(Sequence[WordedProblem], problems), self.vectors.weight.device)

    def embed(self, batch: WordBatch) -> Tensor:
        if self.encoder:
            return at(self.read_pieces(batch).states, batch.first_pieces)
        return super().embed(batch) + self.ordinals_at(batch.quantities, batch.ids.shape[1])

    def read_pieces(self, batch: WordBatch) -> Memory:
        """The pretrained encoder's output at each of its own tokens."""
        assert self.encoder
        is_piece = batch.pieces >= 0
        positions = batch.first_pieces.gather(1, batch.quantities.clamp(min=0)).where(batch.quantities >= 0, -1)
        vectors = self.encoder.token_vectors(batch.pieces.where(is_piece, self.tokenizer.settings.pad_id))
        vectors = vectors + self.ordinals_at(positions, is_piece.shape[1])
        return Memory(self.encoder.read_vectors(vectors, is_piece.long()), is_piece)

    def ordinals_at(self, positions: Tensor, length: int) -> Tensor:
        """[B, Q] -> [B, length, ordinals' width]: zero where no quantity stands."""
        stands = torch.arange(length, device=positions.device)[:, None] == positions[:, None, :]
        return stands.to(self.ordinals.weight) @ self.ordinals.weight[: positions.shape[1]]

    def encode(self, batch: WordBatch) -> Memory:
        return Memory.of(self.word_encoder(self.embed(batch), batch))

    def forward(self, instances: Sequence[Instance[list[int]]]) -> Tensor:
        batch = self.batch_of([instance.tokens for instance in instances])
        return self.loss(batch, padded([instance.label for instance in instances], NO_TOKEN, batch.ids.device))

    def loss(self, batch: WordBatch, gold: Tensor) -> Tensor:
        """The mean over the tokens of `gold` [B, T]."""
        memory, fed = self.encode(batch), gold.clamp(min=END)
        if self.training and torch.rand(()) >= self.settings.forcing:
            own = [beam[0].symbols if beam else [END] for beam in self._search(memory, batch, width=1)]
            fed = padded(own, END, gold.device)
        previous = pad(fed, (1, gold.shape[1]), value=END)[:, : gold.shape[1]]
        logits, _ = self.decoder(previous, self.decoder.start(memory))
        return mean_loss(logits, gold, gold != NO_TOKEN)

    @torch.no_grad()
    def _search(self, memory: Memory, batch: WordBatch, width: int) -> list[list[Hypothesis]]:
        writing = Writing(self.decoder, self.notation, memory, batch.quantities)
        return beam_search(writing, len(batch.ids), width, batch.ids.device)

    def decode(self, batch: WordBatch) -> list[list[Hypothesis]]:
        """For each problem, expressions in the model's notation, the likeliest first."""
        return checked(self._search(self.encode(batch), batch, self.settings.symbols.beam))

    @torch.no_grad()
    def predict(self, batch: Sequence[TokenizedProblem]) -> list[list[Prediction]]:
        read = self.notation.read
        return [
            [
                Prediction(to_form(read(one.symbols)), probability)
                for one, probability in rank_by_value(beam, read, item.problem)
            ]
            for item, beam in zip(batch, self.decode(self.batch_of(batch)), strict=True)
        ]

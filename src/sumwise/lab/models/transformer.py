"""The Transformer: Attention Is All You Need (Vaswani et al., NeurIPS 2017)."""

from torch import nn

from sumwise.lab.models.sequential import SequenceModel, SequenceSettings
from sumwise.lab.models.word_level import Pretrained
from sumwise.lab.nn.sequences.notations import Infix
from sumwise.lab.nn.sequences.transformer import TransformerDecoder, TransformerEncoder, TransformerLayers
from sumwise.lab.nn.sequences.writing import Memory
from sumwise.lab.nn.words.batch import WordBatch
from sumwise.lab.words.vocabulary import Vocabulary


class TransformerSettings(SequenceSettings):
    layers: TransformerLayers = TransformerLayers()  # type: ignore[assignment]


class Transformer(SequenceModel):
    """A pretrained encoder takes the place of the whole encoder, not only of the word vectors."""

    architecture = "transformer"
    settings_type = TransformerSettings
    notation_type = Infix

    def __init__(self, settings: TransformerSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        width = settings.layers.width
        self.resize = nn.Identity() if self.input_width == width else nn.Linear(self.input_width, width)
        self.own_encoder = None if pretrained else TransformerEncoder(settings.layers)
        self.decoder = TransformerDecoder(self.notation.size, settings.layers)

    def encode(self, batch: WordBatch) -> Memory:
        if self.own_encoder:
            return Memory(self.own_encoder(self.resize(self.embed(batch)), batch.mask), batch.mask)
        pieces = self.read_pieces(batch)
        return Memory(self.resize(pieces.states), pieces.mask)

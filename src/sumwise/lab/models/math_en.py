"""Math-EN: Translating a Math Word Problem to an Expression Tree (Wang et al., EMNLP 2018)."""

from sumwise.lab.models.sequential import SequenceModel, SequenceSettings
from sumwise.lab.models.word_level import Pretrained
from sumwise.lab.nn.sequences.lstm import LstmDecoder
from sumwise.lab.nn.sequences.notations import Postfix
from sumwise.lab.nn.words.recurrent import RecurrentEncoder
from sumwise.lab.words.vocabulary import Vocabulary


class MathEnSettings(SequenceSettings):
    normalise: bool = True


class MathEn(SequenceModel):
    architecture = "math-en"
    settings_type = MathEnSettings
    notation_type = Postfix

    def __init__(self, settings: MathEnSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        self.word_encoder = RecurrentEncoder(self.input_width, settings.layers, side_by_side=True)
        self.decoder = LstmDecoder(self.notation.size, settings.words.width, settings.layers, attends=True)

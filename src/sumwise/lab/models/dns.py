"""DNS: Deep Neural Solver for Math Word Problems (Wang, Liu and Shi, EMNLP 2017)."""

from typing import Literal

from sumwise.lab.models.sequential import SequenceModel, SequenceSettings
from sumwise.lab.models.word_level import Pretrained
from sumwise.lab.nn.sequences.lstm import LstmDecoder, LstmSettings
from sumwise.lab.nn.sequences.notations import Infix
from sumwise.lab.nn.words.one_way import OneWayEncoder
from sumwise.lab.words.vocabulary import Vocabulary


class DnsLayers(LstmSettings):
    cell: Literal["gru", "lstm"] = "gru"


class DnsSettings(SequenceSettings):
    layers: DnsLayers = DnsLayers()


class Dns(SequenceModel):
    architecture = "dns"
    settings_type = DnsSettings
    notation_type = Infix

    def __init__(self, settings: DnsSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        self.word_encoder = OneWayEncoder(self.input_width, settings.layers)
        self.decoder = LstmDecoder(self.notation.size, settings.words.width, settings.layers, attends=False)

"""GROUP-ATT: Modeling Intra-Relation in Math Word Problems with Different Functional Multi-Head Attentions.

Li et al., ACL 2019.
"""

from pydantic import Field

from sumwise.lab.models.sequential import SequenceModel, SequenceSettings
from sumwise.lab.models.word_level import Pretrained
from sumwise.lab.nn.sequences.lstm import LstmDecoder, LstmSettings
from sumwise.lab.nn.sequences.notations import Postfix
from sumwise.lab.nn.sequences.writing import Memory
from sumwise.lab.nn.words.batch import WordBatch
from sumwise.lab.nn.words.groups import HEADS, GroupAttention
from sumwise.lab.nn.words.recurrent import RecurrentEncoder
from sumwise.lab.words.vocabulary import Vocabulary


class GroupAttLayers(LstmSettings):
    width: int = Field(256, ge=HEADS, multiple_of=HEADS)


class GroupAttSettings(SequenceSettings):
    layers: GroupAttLayers = GroupAttLayers()


class GroupAtt(SequenceModel):
    architecture = "group-att"
    settings_type = GroupAttSettings
    notation_type = Postfix

    def __init__(self, settings: GroupAttSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        self.word_encoder = RecurrentEncoder(self.input_width, settings.layers, side_by_side=True)
        self.groups = GroupAttention(settings.layers.width, settings.layers.dropout)
        self.decoder = LstmDecoder(self.notation.size, settings.words.width, settings.layers, attends=True)

    def encode(self, batch: WordBatch) -> Memory:
        memory = super().encode(batch)
        return memory._replace(states=self.groups(memory.states, batch))

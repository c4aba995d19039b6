"""GTS: A Goal-Driven Tree-Structured Neural Model for Math Word Problems (Xie and Sun, IJCAI 2019)."""

from sumwise.lab.models.goal_driven import GoalDrivenModel
from sumwise.lab.models.word_level import Pretrained, WordModelSettings
from sumwise.lab.nn.trees.decoder import TreeDecoder
from sumwise.lab.nn.trees.goals import Goals
from sumwise.lab.nn.trees.predictors import JointSoftmax
from sumwise.lab.nn.trees.readers import WordReader
from sumwise.lab.nn.words.recurrent import RecurrentEncoder
from sumwise.lab.words.vocabulary import Vocabulary


class GtsSettings(WordModelSettings):
    parsing: None = None


class Gts(GoalDrivenModel):
    architecture = "gts"
    settings_type = GtsSettings

    def __init__(self, settings: GtsSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        width, dropout = settings.layers.width, settings.layers.dropout
        self.word_encoder = RecurrentEncoder(self.input_width, settings.layers)
        self.decoder = TreeDecoder(
            self.symbols,
            width,
            WordReader(width, dropout),
            JointSoftmax(width, len(self.symbols.operators), dropout),
            Goals(width, dropout, gated_root=True),
            table_width=None,
        )

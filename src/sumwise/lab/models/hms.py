"""HMS: A Hierarchical Solver with Dependency-Enhanced Understanding for Math Word Problem (Lin et al., AAAI 2021)."""

from sumwise.lab.models.goal_driven import GoalDrivenModel
from sumwise.lab.models.word_level import Pretrained, WordModelSettings
from sumwise.lab.nn.trees.decoder import TreeDecoder
from sumwise.lab.nn.trees.goals import Goals
from sumwise.lab.nn.trees.predictors import PointerGenerator
from sumwise.lab.nn.trees.readers import ClauseReader, Reader
from sumwise.lab.nn.words.hierarchy import HierarchicalEncoder
from sumwise.lab.words.syntax import ParsingSettings
from sumwise.lab.words.vocabulary import Vocabulary


class HmsSettings(WordModelSettings):
    parsing: ParsingSettings = ParsingSettings()


class Hms(GoalDrivenModel):
    architecture = "hms"
    settings_type = HmsSettings

    def __init__(self, settings: HmsSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        width, dropout = settings.layers.width, settings.layers.dropout
        self.word_encoder = HierarchicalEncoder(self.input_width, settings.layers)
        self.decoder = TreeDecoder(
            self.symbols,
            width,
            self.new_reader(),
            PointerGenerator(width, dropout),
            Goals(width, dropout, gated_root=False),
            table_width=settings.words.width,
        )
        # Symbols lie among the words, and like them are read at unit scale.
        self.decoder.table.data *= settings.words.spread
        self.decoder.get_parameter("widen.weight").data /= settings.words.spread

    def new_reader(self) -> Reader:
        return ClauseReader(self.settings.layers.width, self.settings.layers.dropout)

"""KA-S2T: A Knowledge-Aware Sequence-to-Tree Network for Math Word Problem Solving (Wu et al., EMNLP 2020).

Words of one category hear each other through a graph, and each goal hears the whole of the tree so far.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, cast

from pydantic import Field

from sumwise.bundle import FolderWriter, ModelFolder
from sumwise.lab.data.equations.examples import Example
from sumwise.lab.data.sources.categories import read_categories
from sumwise.lab.models.goal_driven import GoalDrivenModel
from sumwise.lab.models.gts import GtsSettings
from sumwise.lab.models.restoring import read_record
from sumwise.lab.models.word_level import Pretrained
from sumwise.lab.nn.trees.aggregation import AggregatedGoals, GrowingAggregation, TeacherForcedAggregation
from sumwise.lab.nn.trees.decoder import TreeDecoder
from sumwise.lab.nn.trees.predictors import JointSoftmax
from sumwise.lab.nn.trees.readers import WordReader
from sumwise.lab.nn.words.batch import Encoded
from sumwise.lab.nn.words.entity_graph import TRANSFORMER_HEADS, EntityEncoder, EntityGraph
from sumwise.lab.nn.words.recurrent import RecurrentEncoder, StateSettings
from sumwise.lab.words.categories import Categories
from sumwise.lab.words.tokens import WordedProblem
from sumwise.lab.words.vocabulary import Vocabulary
from sumwise.text.tokens import TokenizedProblem


class KaS2tLayers(StateSettings):
    # The recurrent encoder has half of it.
    width: int = Field(512, ge=TRANSFORMER_HEADS, multiple_of=TRANSFORMER_HEADS)
    graph_dropout: float = Field(0.1, ge=0, lt=1)


class KaS2tSettings(GtsSettings):
    layers: KaS2tLayers = KaS2tLayers()
    # "bundled", "public" (HowNet's and ConceptNet's), or a file with a word and its category on each line.
    categories: str = "bundled"

    changeable: ClassVar[tuple[str, ...]] = (*GtsSettings.changeable, "layers.graph_dropout", "categories")


class KaS2t(GoalDrivenModel):
    """The model folder keeps the categories, so their source is read only when a config names it."""

    architecture = "ka-s2t"
    settings_type = KaS2tSettings
    teacher_forced_trees, growing_trees = TeacherForcedAggregation, GrowingAggregation
    settings: KaS2tSettings
    categories: Categories

    def __init__(self, settings: KaS2tSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        layers = settings.layers
        self.word_encoder = RecurrentEncoder(self.input_width, layers.model_copy(update={"width": layers.width // 2}))
        self.entity_encoder = EntityEncoder(layers.width, layers.graph_dropout)
        self.decoder = TreeDecoder(
            self.symbols,
            layers.width,
            WordReader(layers.width, layers.dropout),
            JointSoftmax(layers.width, len(self.symbols.operators), layers.dropout),
            AggregatedGoals(layers.width, layers.dropout),
            table_width=None,
        )

    def encode(self, problems: Sequence[TokenizedProblem]) -> Encoded:
        encoded = super().encode(problems)
        graph = EntityGraph.of(cast(Sequence[WordedProblem], problems), encoded.batch, self.categories)
        return self.entity_encoder(encoded, graph)

    def start_from(self, earlier: Self | None, texts: Sequence[Sequence[int]], examples: Sequence[Example]) -> None:
        if earlier:
            self.categories = earlier.categories
        else:
            self._read_source()
        super().start_from(earlier, texts, examples)

    def _read_source(self) -> None:
        source = self.settings.categories
        self.categories = read_categories(source)
        self.settings = self.settings.model_copy(update={"categories": Path(source).name})  # to reveal no path

    @classmethod
    def restore(cls, folder: ModelFolder, changes: Mapping[str, Any]) -> Self:
        model = super().restore(folder, changes)
        if "categories" in changes:
            model._read_source()
        else:
            model.categories = read_record(folder, "categories", Categories)
        return model

    def write_shape(self, writer: FolderWriter) -> None:
        super().write_shape(writer)
        writer.add_text("categories", ".json", self.categories.model_dump_json())

    def describe(self) -> list[str]:
        covered = sum(bool(self.categories.of(word)) for word in self.tokenizer.vocabulary.words)
        return [*super().describe(), f"{covered:,} of its words have a category ({self.settings.categories})."]

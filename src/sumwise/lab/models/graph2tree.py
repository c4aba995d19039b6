"""Graph2Tree: Graph-to-Tree Learning for Solving Math Word Problems (Zhang et al., ACL 2020).

It is GTS whose word states also pass over two graphs: which number is the larger, and which words go with each.
"""

from collections.abc import Sequence
from typing import ClassVar, cast

from pydantic import Field

from sumwise.lab.models.gts import Gts, GtsSettings
from sumwise.lab.models.word_level import Pretrained
from sumwise.lab.nn.words.batch import Encoded
from sumwise.lab.nn.words.quantity_graphs import GraphBlock, QuantityGraphs
from sumwise.lab.nn.words.recurrent import StateSettings
from sumwise.lab.words.tokens import WordedProblem
from sumwise.lab.words.vocabulary import Vocabulary
from sumwise.text.tokens import TokenizedProblem


class Graph2TreeLayers(StateSettings):
    # Four heads share it.
    width: int = Field(512, ge=4, multiple_of=4)
    graph_dropout: float = Field(0.3, ge=0, lt=1)


class Graph2TreeSettings(GtsSettings):
    layers: Graph2TreeLayers = Graph2TreeLayers()

    changeable: ClassVar[tuple[str, ...]] = (*GtsSettings.changeable, "layers.graph_dropout")


class Graph2Tree(Gts):
    architecture = "graph2tree"
    settings_type = Graph2TreeSettings

    def __init__(self, settings: Graph2TreeSettings, vocabulary: Vocabulary, pretrained: Pretrained | None) -> None:
        super().__init__(settings, vocabulary, pretrained)
        self.graph_block = GraphBlock(settings.layers.width, settings.layers.graph_dropout)

    def encode(self, problems: Sequence[TokenizedProblem]) -> Encoded:
        encoded = super().encode(problems)
        graphs = QuantityGraphs.of(cast(Sequence[WordedProblem], problems), encoded.batch)
        return encoded._replace(words=self.graph_block(encoded.words, graphs))

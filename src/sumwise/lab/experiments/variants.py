"""The models that the tables compare, and how each preset trains them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Literal, Self

from sumwise.errors import SumwiseError
from sumwise.lab.training.config import read_config
from sumwise.settings import overlay

# The first two read words, and the rest have a pretrained encoder. The papers have no "narrow" or "small".
Size = Literal["full", "narrow", "small", "base", "large"]
Tables = Mapping[str, Any]

PRESETS = ("two-core", "paper")
_SIZE_TITLES = {"narrow": "width 128", "small": "small encoder", "base": "base encoder", "large": "large encoder"}
_CHINESE_DATA = ("math23k", "unbiasedmwp")

# By size: for English, and for Chinese.
_PAPER_ENCODERS = {
    "base": ("FacebookAI/roberta-base", "hfl/chinese-roberta-wwm-ext"),
    "large": ("FacebookAI/roberta-large", "hfl/chinese-roberta-wwm-ext-large"),
}
_TWO_CORE_ENCODERS = _PAPER_ENCODERS | {
    "small": ("sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-chinese"),
    "base": ("FacebookAI/roberta-base", "google-bert/bert-base-chinese"),
}
_SMALL_CHINESE_LAYERS = 3


def training(**settings: Any) -> Tables:
    return {"training": settings}


def rate(learning_rate: float, **settings: Any) -> Tables:
    """One rate for the encoder and the new layers."""
    return training(learning_rate=learning_rate, encoder_learning_rate=learning_rate, **settings)


# What the papers change of an architecture's own preset, by size and by data.
_LARGE: dict[str, Tables] = {
    "athena": {"model": {"layers": {"width": 1024, "inner_width": 4096, "heads": 16}}, **rate(7e-6)},
    "deductreasoner": {"model": {"layers": {"width": 1024}}, **rate(1e-5, batch_size=15)},
}
_BY_DATA: dict[tuple[str, str | tuple[str, ...]], Tables] = {
    ("deductreasoner", "svamp"): {"model": {"max_steps": 7}, **training(epochs=1000)},
    ("deductreasoner", _CHINESE_DATA): {"model": {"max_steps": 10}, **training(epochs=500)},
}

# Models that are compared train for the same epochs, and never for a time, so that they see as many problems.
_WORD_LEVEL_EPOCHS, _NARROW_EPOCHS, _ENCODER_EPOCHS = 120, 50, 20
# On two cores these keep their papers' configs. Any other has its architecture's defaults, and a rate that falls to 0.
TREE_DECODERS = ("gts", "graph2tree", "ka-s2t", "hms", "cogsolver")
_TWO_CORE_SIZES: dict[Size, Tables] = {
    "full": training(epochs=_WORD_LEVEL_EPOCHS),
    "narrow": {"model": {"layers": {"width": 128, "dropout": 0.3}}, **training(epochs=_NARROW_EPOCHS)},
    "small": training(epochs=_ENCODER_EPOCHS, batch_size=16, encoder_learning_rate=2e-4),
    "base": training(epochs=_ENCODER_EPOCHS, batch_size=16, encoder_learning_rate=6e-5, frozen_layers=4),
    "large": training(epochs=_ENCODER_EPOCHS, batch_size=16, encoder_learning_rate=2e-5, frozen_layers=12),
}


@dataclass(frozen=True)
class Variant:
    """A row of a table. Experiments that share one share its runs."""

    architecture: str
    model_title: str
    size: Size = "full"
    # What sets it apart from the architecture as published: a name, and the config's tables.
    change: str = ""
    tables: Tables = field(default_factory=dict, compare=False)
    # Default: ARCHITECTURE-paper.
    paper_preset: str | None = None
    # Whether its change only undoes one of sumwise's defaults.
    follows_paper: bool = False

    @property
    def name(self) -> str:
        return "-".join(part for part in (self.architecture, self.change, self.size) if part and part != "full")

    @property
    def title(self) -> str:
        return self.model_title if self.size == "full" else f"{self.model_title}, {_SIZE_TITLES[self.size]}"

    @property
    def is_reduced(self) -> bool:
        return self.size in ("narrow", "small")

    @property
    def has_encoder(self) -> bool:
        return self.size in _TWO_CORE_ENCODERS

    def sized(self, size: Size) -> Self:
        return replace(self, size=size)

    def changed(self, change: str, title: str, tables: Tables) -> Self:
        return replace(
            self, model_title=f"{self.model_title} {title}", change=change, tables=tables, follows_paper=False
        )

    def in_preset(self, preset: str | None) -> Self:
        """Where its change is only to follow the paper, the paper preset shares the unchanged model's runs."""
        return replace(self, change="", tables={}) if preset == "paper" and self.follows_paper else self

    def config(self, preset: str, data: str) -> dict[str, Any]:
        layers = self._paper(data) if preset == "paper" else self._two_core(data)
        return reduce(overlay, [*layers, self.tables], {})

    def _paper(self, data: str) -> list[Tables]:
        if self.is_reduced:
            raise SumwiseError(f"{self.name} belongs to the two-core preset.")
        return [
            read_config(self.paper_preset or f"{self.architecture}-paper"),
            self._encoder(_PAPER_ENCODERS, data),
            _LARGE.get(self.architecture, {}) if self.size == "large" else {},
            *(
                tables
                for (architecture, names), tables in _BY_DATA.items()
                if architecture == self.architecture and data.startswith(names)
            ),
        ]

    def _two_core(self, data: str) -> list[Tables]:
        if self.architecture in TREE_DECODERS and self.size == "full":
            return [*self._paper(data), _TWO_CORE_SIZES["full"]]
        start = read_config("trees-cpu") if self.size == "narrow" else {}
        layers = [
            start,
            training(schedule="linear"),
            _TWO_CORE_SIZES[self.size],
            self._encoder(_TWO_CORE_ENCODERS, data),
        ]
        if self.size == "small" and data.startswith(_CHINESE_DATA):
            layers.append({"model": {"encoder": {"layers": _SMALL_CHINESE_LAYERS}}})
        return layers

    def _encoder(self, encoders: Mapping[str, tuple[str, str]], data: str) -> Tables:
        if not self.has_encoder:
            return {}
        return {"model": {"encoder": {"name": encoders[self.size][data.startswith(_CHINESE_DATA)]}}}


DNS = Variant("dns", "DNS")
MATH_EN = Variant("math-en", "Math-EN")
T_RNN = Variant("t-rnn", "T-RNN")
GROUP_ATT = Variant("group-att", "GROUP-ATT")
TRANSFORMER = Variant("transformer", "Transformer")
GTS = Variant("gts", "GTS")
GRAPH2TREE = Variant("graph2tree", "Graph2Tree")
KA_S2T = Variant("ka-s2t", "KA-S2T")
HMS = Variant("hms", "HMS")
COGSOLVER = Variant("cogsolver", "CogSolver")
DEDUCTREASONER = Variant("deductreasoner", "DeductReasoner", "base")
ATHENA = Variant("athena", "ATHENA", "base")
R_TRANSFORMER, R_GTS, R_GRAPH2TREE = (
    replace(plain, size="base", paper_preset=f"r-{plain.architecture}-paper")
    for plain in (TRANSFORMER, GTS, GRAPH2TREE)
)

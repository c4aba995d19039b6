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

# On two cores a model has its architecture's defaults, and a rate that reaches zero with its minutes or its epochs.
_TWO_CORE = training(epochs=80, minutes=10, schedule="linear")
_TWO_CORE_SIZES: dict[Size, Tables] = {
    "full": {},
    "narrow": {"model": {"layers": {"width": 128, "dropout": 0.3}}},
    "small": training(batch_size=16, encoder_learning_rate=2e-4),
    "base": training(batch_size=16, encoder_learning_rate=6e-5, frozen_layers=4),
    "large": training(batch_size=16, encoder_learning_rate=2e-5, frozen_layers=12),
}
# Their defaults are the published sizes, at which two cores finish too few epochs.
_TREE_DECODERS = ("gts", "graph2tree", "ka-s2t", "hms", "cogsolver")
_LONG_RUNS = {("athena-base", "svamp"): 90, ("deductreasoner-base", "svamp"): 90, ("cogsolver", "math23k"): 120}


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
        return replace(self, model_title=f"{self.model_title} {title}", change=change, tables=tables)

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
        layers = [_TWO_CORE, _TWO_CORE_SIZES[self.size], self._encoder(_TWO_CORE_ENCODERS, data)]
        if self.architecture in _TREE_DECODERS and not self.has_encoder:
            layers.insert(0, read_config("trees-cpu"))
        if self.size == "small" and data.startswith(_CHINESE_DATA):
            layers.append({"model": {"encoder": {"layers": _SMALL_CHINESE_LAYERS}}})
        if minutes := _LONG_RUNS.get((self.name, data)):
            layers.append(training(minutes=minutes))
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

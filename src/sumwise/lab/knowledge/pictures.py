"""Charts of a model's knowledge, and the saving of any picture of words."""

import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sumwise.lab.knowledge.graph import KnowledgeGraph
from sumwise.lab.knowledge.history import History, Track
from sumwise.lab.knowledge.recall import Reference

SUFFIXES = (".png", ".svg", ".pdf")

_CHINESE_FONT = re.compile("CJK|WenQuanYi|Source Han|PingFang|Hiragino Sans GB|Heiti|YaHei|SimHei")
_BINS = np.linspace(0, 1, 51)


def chinese_fonts() -> list[str]:
    if not any(map(_CHINESE_FONT.search, font_manager.get_font_names())):
        _add_new_fonts()
    return sorted(filter(_CHINESE_FONT.search, font_manager.get_font_names()))[:1]


@cache
def _add_new_fonts() -> None:
    """matplotlib stores its list of fonts on first use, and so misses any that were installed since."""
    listed = {font.fname for font in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - listed):
        with suppress(Exception):  # as matplotlib does, for fonts that it cannot read
            font_manager.fontManager.addfont(path)


def save(draw: Callable[[], Figure], path: Path, suffix: str) -> None:
    style = {"text.parse_math": False, "font.family": ["DejaVu Sans", *chinese_fonts()]}  # a word may be "$"
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw().savefig(path, format=suffix.removeprefix("."), dpi=110)


def draw_histogram(graph: KnowledgeGraph, reference: Reference | None) -> Figure:
    figure = Figure((12, 4.5), layout="constrained")
    words, operators = figure.subplots(1, 2)
    counts = sum((np.histogram(pairs.strengths, _BINS)[0] for pairs in graph.all_pairs()), np.zeros(len(_BINS) - 1))
    words.stairs(counts / max(counts.sum(), 1), _BINS, fill=True, color="0.8", label="all pairs")
    for label, pairs in _compared(reference):
        words.stairs(np.histogram(graph.between(*pairs.T), _BINS)[0] / len(pairs), _BINS, linewidth=2, label=label)
    for operator, strengths in zip(graph.operators, graph.word_operator.T, strict=True):
        operators.stairs(np.histogram(strengths, _BINS)[0], _BINS, linewidth=2, label=operator)
    words.set(title="Word to word", xlabel="Strength", ylabel="Share of pairs")
    operators.set(title="Word to operator", xlabel="Strength", ylabel="Words")
    for axes, threshold in ((words, graph.word_threshold), (operators, graph.operator_threshold)):
        axes.axvline(threshold, color="black", linestyle=":", label="threshold")
        axes.legend(framealpha=1)
    return figure


def _compared(reference: Reference | None) -> list[tuple[str, np.ndarray]]:
    return [(f"pairs in {reference.name}", reference.real), ("random pairs", reference.random)] if reference else []


def draw_history(history: History, kept: KnowledgeGraph, words: Sequence[str], reference: Reference | None) -> Figure:
    figure = Figure((10, 4 * (3 if reference else 2)), layout="constrained")
    panels = figure.subplots(3 if reference else 2)
    title = "Word to word: the nearest neighbours" if words else "Word to word: the pairs that rose and fell most"
    between = history.of_words(kept, words, 4)
    _draw_tracks(panels[0], title, history, _labelled(between), kept.word_threshold)
    title = "Word to operator: the top words of each"
    _draw_tracks(panels[1], title, history, _labelled(history.of_operators(kept, 2)), kept.operator_threshold)
    if reference:
        means = [
            (label, [_mean_strength(graph, pairs) for graph in history.graphs]) for label, pairs in _compared(reference)
        ]
        _draw_tracks(panels[2], "Word to word: mean strength", history, means, kept.word_threshold)
    return figure


_Line = tuple[str, list[float | None]]


def _labelled(tracks: Sequence[Track]) -> list[_Line]:
    return [(f"{track.word} ~ {track.other}", track.strengths) for track in tracks]


def _mean_strength(graph: KnowledgeGraph, pairs: np.ndarray) -> float | None:
    known = pairs[(pairs < len(graph.words)).all(1)]
    return float(graph.between(*known.T).mean()) if len(known) else None


def _draw_tracks(axes: Axes, title: str, history: History, lines: Sequence[_Line], threshold: float) -> None:
    for label, strengths in lines:
        axes.plot(history.epochs, np.array(strengths, float), marker=".", label=f" {label}")  # "_" would hide a label
    axes.axhline(threshold, color="black", linestyle=":", label=" threshold")
    axes.set(title=title, xlabel="Epochs trained", ylabel="Strength")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))

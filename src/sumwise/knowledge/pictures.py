"""Pictures of a model's knowledge."""

import re
import warnings
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path

import matplotlib
import networkx
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sumwise.knowledge.graph import KnowledgeGraph
from sumwise.knowledge.history import History, Track
from sumwise.knowledge.recall import Reference

SUFFIXES = (".png", ".svg", ".pdf")
# Of the words around one node. More cannot be read.
MOST_DRAWN = 25

_CHINESE_FONT = re.compile("CJK|WenQuanYi|Source Han|PingFang|Hiragino Sans GB|Heiti|YaHei|SimHei")
_BINS = np.linspace(0, 1, 51)
_NEIGHBOURS_OF_EACH = 2


def chinese_fonts() -> list[str]:
    return sorted(filter(_CHINESE_FONT.search, font_manager.get_font_names()))[:1]


def save(draw: Callable[[], Figure], path: Path, suffix: str) -> None:
    style = {"text.parse_math": False, "font.family": ["DejaVu Sans", *chinese_fonts()]}  # a word may be "$"
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw().savefig(path, format=suffix.removeprefix("."), dpi=110)


def draw_graph(graph: KnowledgeGraph, words: Sequence[str], count: int) -> Figure:
    """Around `words`, with `count` neighbours each; with none, around the operators and their top `count` words."""
    network = _around_words(graph, words, count) if words else _around_operators(graph, count)
    places = _places(network)
    figure = Figure((12, 9), layout="constrained")
    axes = figure.subplots()
    colours = {("operator", name): f"C{number}" for number, name in enumerate(graph.operators)}
    for one, other, strength in network.edges(data="strength"):
        colour = colours.get(one) or colours.get(other) or "0.75"
        axes.plot(*zip(places[one], places[other], strict=True), color=colour, linewidth=2.5 * strength, zorder=1)
    asked = {("word", word.lower()) for word in words}
    for node, (x, y) in places.items():
        if node in colours:
            axes.scatter(x, y, s=900, color=colours[node], zorder=2)
            axes.text(x, y, node[1], color="white", size=20, ha="center", va="center")
        else:
            box = {"boxstyle": "round,pad=0.25", "facecolor": "gold" if node in asked else "white", "edgecolor": "0.6"}
            axes.text(x, y, node[1], size=10, ha="center", va="center", bbox=box)
    axes.update_datalim(list(places.values()))
    axes.autoscale()
    axes.set_axis_off()
    axes.set_title("Coloured lines join a word to an operator, and grey ones two words. Thicker is stronger.")
    return figure


def _around_operators(graph: KnowledgeGraph, count: int) -> networkx.Graph:
    network = networkx.Graph()
    for operator in graph.operators:
        network.add_node(("operator", operator))
        for word, strength in graph.words_of(operator)[:count]:
            network.add_edge(("operator", operator), ("word", word), strength=strength)
            for other, closeness in graph.neighbours(word)[:_NEIGHBOURS_OF_EACH]:
                network.add_edge(("word", word), ("word", other), strength=closeness)
    return network


def _around_words(graph: KnowledgeGraph, words: Sequence[str], count: int) -> networkx.Graph:
    network = networkx.Graph()
    for word in map(str.lower, words):
        network.add_node(("word", word))
        for other, strength in graph.neighbours(word)[:count]:
            network.add_edge(("word", word), ("word", other), strength=strength)
    shown = {word for _, word in network}
    for word in sorted(shown):
        for other, strength in [link for link in graph.neighbours(word) if link.word in shown][:_NEIGHBOURS_OF_EACH]:
            network.add_edge(("word", word), ("word", other), strength=strength)
        for operator, strength in graph.operators_of(word):
            network.add_edge(("word", word), ("operator", operator), strength=strength)
    return network


def _places(network: networkx.Graph) -> dict[tuple[str, str], Sequence[float]]:
    """Unseen long edges between the separate parts keep each from flying off or landing on another."""
    joined = network.copy()
    hubs = [max(sorted(part), key=network.degree) for part in networkx.connected_components(network)]
    joined.add_edges_from(combinations(hubs, 2), weight=4)
    return networkx.kamada_kawai_layout(joined)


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
        axes.legend()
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

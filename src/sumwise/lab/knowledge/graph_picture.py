"""Lays out and draws a part of the knowledge graph."""

from collections.abc import Sequence
from itertools import combinations

import networkx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from sumwise.lab.knowledge.graph import KnowledgeGraph

# Of the words around one node. More cannot be read.
MOST_DRAWN = 25

_NEIGHBOURS_OF_EACH = 2
_GAP = 0.008
_MOST_PUSHES = 300


def draw_graph(graph: KnowledgeGraph, words: Sequence[str], count: int) -> Figure:
    """Around `words`, with `count` neighbours each; with none, around the operators and their top `count` words."""
    network = _around_words(graph, words, count) if words else _around_operators(graph, count)
    figure = Figure((12, 9))
    axes = figure.add_axes((0.01, 0.01, 0.98, 0.92), xlim=(0, 1), ylim=(0, 1))
    colours = {("operator", name): f"C{number}" for number, name in enumerate(graph.operators)}
    asked = {("word", word.lower()) for word in words}
    labels = {node: _label(axes, node[1], colours.get(node), node in asked) for node in network}
    figure.draw_without_rendering()  # a label's frame has no size until it is drawn
    places = _places(network)
    centres = _spread(np.array([places[node] for node in labels]), _sizes(axes, list(labels.values())))
    for label, (x, y) in zip(labels.values(), centres, strict=True):
        label.set_position((x, y))
    for one, other, strength in network.edges(data="strength"):
        ends = zip(labels[one].get_position(), labels[other].get_position(), strict=True)
        axes.plot(*ends, color=colours.get(one) or colours.get(other) or "0.75", linewidth=2.5 * strength)
    axes.set_axis_off()
    axes.set_title("Coloured lines join a word to an operator, and grey ones two words. Thicker is stronger.", pad=24)
    return figure


def _label(axes: Axes, text: str, operator_colour: str | None, asked: bool) -> Text:
    if operator_colour:
        disc = {"boxstyle": "circle", "color": operator_colour}
        return axes.text(0, 0, text, color="white", size=20, ha="center", va="center", bbox=disc)
    box = {"boxstyle": "round,pad=0.25", "facecolor": "gold" if asked else "white", "edgecolor": "0.6"}
    return axes.text(0, 0, text, size=10, ha="center", va="center", bbox=box)


def _sizes(axes: Axes, labels: Sequence[Text]) -> np.ndarray:
    """(labels, 2): the width and height of each one's frame and a gap, as fractions of the axes'."""
    frames = [(label.get_bbox_patch() or label).get_window_extent().size for label in labels]
    return np.array(frames) / axes.bbox.size + _GAP


def _spread(places: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Stretches `places` (boxes, 2) over the unit square, then pushes overlapping boxes apart by the shorter way."""
    extent = np.ptp(places, axis=0)
    fractions = np.divide(places - places.min(0), extent, out=np.full_like(places, 0.5), where=extent > 0)
    centres = sizes / 2 + fractions * (1 - sizes)
    order = np.arange(len(places))
    for _ in range(_MOST_PUSHES):
        apart = centres[:, None] - centres  # (boxes, boxes, 2)
        overlap = (sizes[:, None] + sizes) / 2 - np.abs(apart)
        clashes = (overlap > _GAP / 2).all(2) & (order[:, None] != order)
        if not clashes.any():
            break
        away = np.sign(np.where(apart == 0, (order[:, None] - order)[..., None], apart))
        shorter = overlap == overlap.min(2, keepdims=True)
        pushes = (away * overlap / 2 * shorter * clashes[..., None]).sum(1)
        centres = np.clip(centres + pushes, sizes / 2, 1 - sizes / 2)
    return centres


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

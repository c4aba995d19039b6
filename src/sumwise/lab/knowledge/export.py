"""The whole knowledge graph, as CSV or GraphML."""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import networkx

from sumwise.lab.knowledge.graph import KnowledgeGraph
from sumwise.worksheets.writing.tables import defused

# A spreadsheet would take a sign for the start of a formula.
_OPERATOR_NAMES = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "power"}


class _Relation(NamedTuple):
    # What `other` is: "operator" or "word".
    kind: str
    word: str
    other: str
    strength: float


def _relations(graph: KnowledgeGraph) -> Iterator[_Relation]:
    for operator in graph.operators:
        for word, strength in graph.words_of(operator):
            yield _Relation("operator", word, _OPERATOR_NAMES.get(operator, operator), round(strength, 4))
    for pairs in graph.all_pairs():
        related = pairs.strengths > graph.word_threshold
        for one, other, strength in zip(*(column[related].tolist() for column in pairs), strict=True):
            yield _Relation("word", graph.words[one], graph.words[other], round(strength, 4))


def _write_csv(graph: KnowledgeGraph, path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(_Relation._fields)
        writer.writerows(map(defused, relation) for relation in _relations(graph))


def _write_graphml(graph: KnowledgeGraph, path: Path) -> None:
    network = networkx.Graph()
    for operator in graph.operators:
        network.add_node(f"operator:{_OPERATOR_NAMES.get(operator, operator)}", label=operator, kind="operator")
    for word, count in zip(graph.words, graph.counts, strict=True):
        network.add_node(f"word:{word}", label=word, kind="word", count=count)
    for kind, word, other, strength in _relations(graph):
        network.add_edge(f"word:{word}", f"{kind}:{other}", weight=strength)
    with path.open("wb") as file:
        networkx.write_graphml(network, file)


WRITERS: dict[str, Callable[[KnowledgeGraph, Path], None]] = {".csv": _write_csv, ".graphml": _write_graphml}

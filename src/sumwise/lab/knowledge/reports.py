"""Answers to questions about a model's knowledge, as plain data."""

from typing import Any

from sumwise.lab.knowledge.graph import KnowledgeGraph, Link
from sumwise.lab.knowledge.history import History


def overview(graph: KnowledgeGraph, count: int) -> dict[str, Any]:
    related = {operator: graph.words_of(operator) for operator in graph.operators}
    return {
        "words": len(graph.words),
        "word_relations": graph.count_word_relations(),
        "operators": [
            {"operator": operator, "related": len(links), "top": _listed(links[:count])}
            for operator, links in related.items()
        ],
    }


def about_word(graph: KnowledgeGraph, word: str, count: int) -> dict[str, Any]:
    neighbours = graph.neighbours(word)
    return {
        "word": word.lower(),
        "count": graph.counts[graph.position(word)],
        "operators": _listed(graph.operators_of(word)),
        "related": len(neighbours),
        "top": _listed(neighbours[:count]),
    }


def changes(history: History, kept: KnowledgeGraph, words: list[str], count: int) -> dict[str, Any]:
    tracks = history.of_words(kept, words, count) + history.of_operators(kept, 2)
    return {
        "epochs": history.epochs,
        "word_relations": [graph.count_word_relations() for graph in history.graphs],
        "operator_relations": [int((graph.word_operator > graph.operator_threshold).sum()) for graph in history.graphs],
        "tracks": [track._asdict() for track in tracks],
    }


def _listed(links: list[Link]) -> list[dict[str, Any]]:
    return [link._asdict() for link in links]

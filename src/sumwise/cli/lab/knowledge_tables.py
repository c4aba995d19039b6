"""The parts of a knowledge report, for a terminal."""

from collections.abc import Callable, Sequence
from typing import Any

from sumwise.cli.terminal import plain, show, show_table

_EPOCH_COLUMNS = 6


def _links(links: Sequence[dict[str, Any]]) -> str:
    return ", ".join(f"{link['word']} {link['strength']:.2f}" for link in links) or "none"


def _overview(overview: dict[str, Any]) -> None:
    show(plain(f"{overview['words']:,} words, with {overview['word_relations']:,} relations between them", "bold"))
    rows = [(one["operator"], f"{one['related']:,}", _links(one["top"])) for one in overview["operators"]]
    show_table(("Operator", "Words", "The strongest"), rows, numeric=False)


def _words(words: list[dict[str, Any]]) -> None:
    for word in words:
        show(
            plain(f"{word['word']} (seen {word['count']:,} times, related to {word['related']:,} words)", "bold"),
            plain(f"  Words: {_links(word['top'])}"),
            plain(f"  Operators: {_links(word['operators'])}"),
        )


def _changes(changes: dict[str, Any]) -> None:
    last = len(changes["epochs"]) - 1
    shown = sorted({round(last * column / (_EPOCH_COLUMNS - 1)) for column in range(_EPOCH_COLUMNS)})

    def row(name: str, values: Sequence[float | None], form: str) -> list[str]:
        return [name, *("-" if values[column] is None else format(values[column], form) for column in shown)]

    show_table(
        row("Epochs trained", changes["epochs"], "d"),
        [
            row("Word-word relations", changes["word_relations"], ","),
            row("Word-operator relations", changes["operator_relations"], ","),
            *(row(f"{track['word']} ~ {track['other']}", track["strengths"], ".2f") for track in changes["tracks"]),
        ],
    )


def _recall(recall: dict[str, Any]) -> None:
    show(
        plain(f"{recall['source']} has {recall['listed']:,} pairs; the model knows the words of {recall['known']:,}."),
        plain(
            f"It relates {recall['recall']:.1%} of those, and {recall['random_recall']:.1%} of as many random pairs."
        ),
    )


def _explanation(explanation: dict[str, Any]) -> None:
    for step in explanation.get("steps", ()):
        attended = (f"{word['word']} {word['attention']:.0%}" for word in step["words"])
        show(
            plain(f"{step['symbol']} ({step['probability']:.0%})", "bold"),
            plain(f"  Attends to: {', '.join(attended)}"),
        )
        if relations := step["operator_relations"]:
            listed = (f"{one['word']} {one['applied']:.2f} (stored {one['stored']:.2f})" for one in relations)
            show(plain(f"  Related to {step['symbol']}: {', '.join(listed)}"))
        if relations := step["word_relations"]:
            listed = (f"{one['word']} ~ {one['other']} {one['strength']:.2f}" for one in relations)
            show(plain(f"  Related words: {', '.join(listed)}"))
    if unknown := explanation.get("unknown_words"):
        show(plain(f"Words that the model does not know: {', '.join(unknown)}"))


SECTIONS: dict[str, Callable[[Any], None]] = {
    "overview": _overview,
    "words": _words,
    "changes": _changes,
    "recall": _recall,
    "explanation": _explanation,
}

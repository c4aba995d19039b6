"""Printing. Users' text is never read as markup, and cannot send a terminal control codes."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text
from tqdm import tqdm


def plain(text: str, style: str = "") -> Text:
    return Text(_printable(text), style)


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " if char.isspace() else "\ufffd" for char in text)


def show(*lines: Text) -> None:
    console = Console(highlight=False, soft_wrap=True)
    for line in lines:
        console.print(line)


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, numeric: bool = True) -> None:
    table = Table(box=None, pad_edge=False)
    for position, name in enumerate(header):
        table.add_column(name, justify="right" if numeric and position else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain(str(cell)) for cell in row))
    Console(highlight=False).print(table)


def warn(message: str) -> None:
    """To standard error, above any progress bar."""
    tqdm.write(_printable(message), file=sys.stderr)

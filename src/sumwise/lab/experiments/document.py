"""What a page is made of, and its Markdown."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

PLOTS = "plots"


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    # Columns that a terminal has no room for.
    page_only: Sequence[str] = ()

    def without(self, columns: Collection[str]) -> "Table":
        kept = [position for position, name in enumerate(self.header) if name not in columns]
        return Table([self.header[at] for at in kept], [[row[at] for at in kept] for row in self.rows], self.page_only)

    def without_empty_columns(self) -> "Table":
        return self.without([name for at, name in enumerate(self.header) if not any(row[at] for row in self.rows)])


class Plot(NamedTuple):
    name: str
    caption: str
    # None for one that was drawn earlier, from a model that is now gone.
    draw: Callable[[], Figure] | None

    @property
    def file(self) -> str:
        return f"{PLOTS}/{self.name.replace('/', '-')}.png"


class PublishedOnly(NamedTuple):
    """What a paper gives and nothing here has measured. It goes on a page of its own."""

    blocks: Sequence[str | Table]


# A string is a paragraph of Markdown.
Block = str | Table | Plot | PublishedOnly
NOT_RUN = "No run has been scored."


def markdown(block: Block) -> str:
    if isinstance(block, PublishedOnly):
        return "\n\n".join(map(markdown, block.blocks))
    if isinstance(block, Plot):
        return f"{block.caption}:\n\n![{block.caption}]({block.file})"
    if isinstance(block, Table):
        lines = [block.header, ["---"] * len(block.header), *block.rows]
        return "\n".join(f"| {' | '.join(map(_escaped, line))} |" for line in lines)
    return block


def _escaped(text: str) -> str:
    return re.sub(r"[\\|*<`\[]", r"\\\g<0>", " ".join(text.split()))

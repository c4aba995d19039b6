"""What a page is made of, and its Markdown."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

PLOTS = "plots"


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    # Such a table is left out of a terminal.
    is_wide: bool = False


class Plot(NamedTuple):
    name: str
    caption: str
    # None for one that was drawn earlier, from a model that is now gone.
    draw: Callable[[], Figure] | None

    @property
    def file(self) -> str:
        return f"{PLOTS}/{self.name.replace('/', '-')}.png"


# A string is a paragraph of Markdown.
Block = str | Table | Plot


def markdown(block: Block) -> str:
    if isinstance(block, Plot):
        return f"{block.caption}:\n\n![{block.caption}]({block.file})"
    if isinstance(block, Table):
        lines = [block.header, ["---"] * len(block.header), *block.rows]
        return "\n".join(f"| {' | '.join(map(_escaped, line))} |" for line in lines)
    return block


def _escaped(text: str) -> str:
    return re.sub(r"[\\|*<`\[]", r"\\\g<0>", " ".join(text.split()))

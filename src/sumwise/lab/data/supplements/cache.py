"""Checked rows, kept on disk between runs. A cache that cannot be read or written only costs time."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pooch

from sumwise.atomic import replacing
from sumwise.expr import ExpressionError, parse_prefix, to_prefix
from sumwise.lab.data.rows import Row
from sumwise.text.reading import READING_VERSION

# Raised whenever the same files may yield other rows than before.
FORMAT_VERSION = 1


def cache_folder() -> Path:
    return Path(pooch.os_cache("sumwise")) / f"supplements-{FORMAT_VERSION}"


def cached_rows(source: str, inputs: Sequence[Path], read: Callable[[], Iterable[Row]]) -> list[Row]:
    """The rows of `read`, which is called only if the `inputs` or the reading of texts have changed."""
    path = cache_folder() / f"{source}.json"
    key = [READING_VERSION, *(hashlib.sha256(file.read_bytes()).hexdigest() for file in inputs)]
    with suppress(OSError, ValueError, TypeError, ExpressionError):
        stored_key, stored_rows = json.loads(path.read_bytes())
        if stored_key == key:
            return [_restored(source, *fields) for fields in stored_rows]
    rows = list(read())
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_text(json.dumps([key, [_stored(row) for row in rows]]), "utf-8")
    return rows


def _stored(row: Row) -> list[object]:
    equation = row.equation and to_prefix(row.equation)
    return [row.id, row.text, row.story, str(row.answer), equation, [str(number) for number in row.numbers]]


def _restored(source: str, key: str, text: str, story: str, answer: str, equation: str, numbers: list[str]) -> Row:
    return Row(key, text, source, story, Fraction(answer), parse_prefix(equation), tuple(map(Fraction, numbers)))

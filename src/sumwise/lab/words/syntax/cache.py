"""Parses kept on disk between runs. A cache that cannot be read or written only costs time."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pooch

from sumwise.lab.words.cutting import Clause
from sumwise.lab.words.syntax.trees import Heads, is_tree

FORMAT_VERSION = 1


def cache_file() -> Path:
    return Path(pooch.os_cache("sumwise")) / f"parses-{FORMAT_VERSION}.sqlite"


def read_parses(pipeline: str, clauses: Sequence[Clause]) -> dict[Clause, Heads]:
    found = {}
    with suppress(OSError, sqlite3.Error, ValueError), _opened() as database:
        for clause in clauses:
            for (stored,) in database.execute("SELECT heads FROM parses WHERE key = ?", (_key(pipeline, clause),)):
                if is_tree(heads := tuple(map(int, str(stored).split())), len(clause)):
                    found[clause] = heads
    return found


def write_parses(pipeline: str, parses: Mapping[Clause, Heads]) -> None:
    rows = ((_key(pipeline, clause), " ".join(map(str, heads))) for clause, heads in parses.items())
    with suppress(OSError, sqlite3.Error), _opened() as database:
        database.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", rows)


def _key(pipeline: str, clause: Clause) -> bytes:
    """A hash, so that the cache holds no text of the user's."""
    return hashlib.sha256("\n".join((pipeline, *clause)).encode(errors="replace")).digest()[:16]


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    path = cache_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, heads TEXT) WITHOUT ROWID")
        yield database

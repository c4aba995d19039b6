"""A data set as a folder of JSON Lines files, one for each split."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from sumwise.atomic import replacing
from sumwise.errors import SumwiseError
from sumwise.expr import Ref, format_number, to_infix, walk
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.sources.user_files import read_rows


def write_splits(splits: Mapping[str, Sequence[Row]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for split, rows in splits.items():
        if rows:
            with replacing(folder / f"{split}.jsonl") as scratch:
                scratch.write_text("".join(map(_line, rows)), "utf-8", errors="replace")


def _line(row: Row) -> str:
    record = {"id": row.id, "text": row.text}
    if row.answer is not None:
        record["answer"] = format_number(row.answer)
    if row.equation is not None:
        is_listed = all(node.index < len(row.numbers) for node in walk(row.equation) if isinstance(node, Ref))
        record["equation"] = to_infix(row.equation, list(map(format_number, row.numbers)) if is_listed else None)
    return json.dumps(record, ensure_ascii=False) + "\n"


def open_splits(folder: Path) -> DataSet:
    """Validation is empty if it has no file."""
    train, validation, test = (folder / f"{split}.jsonl" for split in ("train", "validation", "test"))
    if not (train.is_file() and test.is_file()):
        raise SumwiseError(f"{folder} is a folder without train.jsonl and test.jsonl. Name a file, or a known set.")
    return DataSet(folder.resolve().name, {path.stem: partial(_rows, path) for path in (train, validation, test)})


def _rows(path: Path) -> list[Row]:
    return read_rows(path) if path.is_file() else []

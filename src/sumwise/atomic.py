"""Writing a file or a folder so that a kill or a full disk leaves the earlier version whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sumwise.errors import SumwiseError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` once the block has succeeded."""
    scratch = path.with_name(f".{path.name}.partial")
    try:
        scratch.touch()
        usual_mode = scratch.stat().st_mode
        yield scratch
        scratch.chmod(usual_mode)  # safetensors leaves its files readable by their owner alone
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def is_vacant(folder: Path) -> bool:
    """Hidden files do not count: they are a file manager's, or scratch that a kill has left."""
    return not folder.is_file() and all(path.name.startswith(".") for path in folder.glob("*"))


def check_vacant(out: Path) -> None:
    if not is_vacant(out):
        raise SumwiseError(f"{out} is not an empty folder. Choose another --out.")


@contextmanager
def filling(folder: Path, *, last: str) -> Iterator[Path]:
    """Yield a scratch folder, whose files move into `folder` once the block has succeeded."""
    scratch = folder / ".partial"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        yield scratch
        for path in sorted(scratch.iterdir(), key=lambda path: path.name == last):
            path.replace(folder / path.name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)

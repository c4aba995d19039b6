"""`sumwise train`."""

import math
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from sumwise.cli.terminal import warn
from sumwise.errors import SumwiseError, needing_train_extra
from sumwise.settings import overlay

_DURATION = re.compile(r"(\d+(?:\.\d*)?|\.\d+) ?(s|m|min|h|)")
_SECONDS = {"s": 1, "": 60, "m": 60, "min": 60, "h": 3600}


def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")],
    data: Annotated[
        str | None, typer.Option(metavar="SET_OR_FILE", help="A data set, or a file with text and equation.")
    ] = None,
    arch: Annotated[
        str | None, typer.Option(metavar="NAME", help="athena (the default), cogsolver, or a baseline such as gts.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Hugging Face masked-language model, or its folder.")
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Passes over the data. Default: 10 or 40, by --arch.")
    ] = None,
    time_limit: Annotated[
        str | None, typer.Option(metavar="TIME", help="Stop, ready to resume, after 90 (minutes), 45s or 2h.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, help="Default: 0.")] = None,
    config: Annotated[
        str | None, typer.Option(metavar="FILE", help="A TOML or JSON file, or a preset such as cogsolver-paper.")
    ] = None,
    start_from: Annotated[
        str | None, typer.Option("--from", metavar="DIR", help="Train on from a model folder, english or chinese.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run in --out from its checkpoint.")] = False,
) -> None:
    """Train a model."""
    seconds = _seconds(time_limit)
    with needing_train_extra("Training"):
        from sumwise.lab.training import run
        from sumwise.lab.training.config import read_config

    flags: dict[str, Any] = {
        "training": {name: value for name, value in (("epochs", epochs), ("seed", seed)) if value is not None}
    }
    if encoder:
        flags["model"] = {"encoder": {"name": encoder}}
    tables = overlay(read_config(config) if config else {}, flags)
    try:
        run.train(run.RunOptions(out, data, arch, start_from, tables, resume, seconds), warn)
    except KeyboardInterrupt:
        warn(f"Stopped. To go on from the last checkpoint: sumwise train --out {out} --resume")
        raise


def _seconds(duration: str | None) -> float:
    if duration is None:
        return math.inf
    match = _DURATION.fullmatch(duration.strip().lower())
    if not match:
        raise SumwiseError(f"--time-limit takes minutes, or a time such as 45s, 90m or 2h; not {duration!r}.")
    return float(match[1]) * _SECONDS[match[2]]

"""`sumwise export`."""

from pathlib import Path
from typing import Annotated

import typer

from sumwise.bundle import ModelFolder
from sumwise.cli.terminal import warn
from sumwise.errors import needing_train_extra


def export(
    model: Annotated[str, typer.Option(metavar="DIR", help="A trained model folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    calibrate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SET_OR_FILE",
            help="Fit the confidence on problems that the model has not seen: a file, or a set's validation split. "
            "May be repeated. Without it, the copy calls no answer solved.",
        ),
    ] = None,
) -> None:
    """Write a small copy of a model, for sharing: quantised ONNX only."""
    with needing_train_extra("Export"):
        from sumwise.lab.data.catalog import open_data
        from sumwise.lab.training.export import export_copy

    export_copy(ModelFolder.named(model), out, [open_data(name) for name in calibrate or ()], warn)
    warn(f"The model is in {out} ({sum(file.stat().st_size for file in out.iterdir()) / 1e6:.1f} MB).")

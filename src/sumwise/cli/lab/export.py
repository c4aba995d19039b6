"""`sumwise export`."""

from pathlib import Path
from typing import Annotated

import typer

from sumwise.bundle import ModelFolder
from sumwise.cli.terminal import warn
from sumwise.errors import SumwiseError, needing_train_extra
from sumwise.lab.data.rows import Row
from sumwise.lab.evaluation.calibration import LEAST_SOLVED
from sumwise.lab.evaluation.scoring import is_labelled, validate
from sumwise.loading import open_model


def export(
    model: Annotated[str, typer.Option(metavar="DIR", help="A trained model folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    calibrate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SET_OR_FILE", help="Fit the confidence on a set's validation split, or a file. May be repeated."
        ),
    ] = None,
) -> None:
    """Write a small copy of a model, for sharing: quantised ONNX only."""
    with needing_train_extra("Export"):
        from sumwise.lab.training.export import exporting
    from sumwise.lab.data.catalog import open_data

    rows: list[Row] = []
    for data in map(open_data, calibrate or ()):
        rows += filter(is_labelled, data.rows("all" if "all" in data.splits else "validation"))
    if calibrate and (answerable := sum(not row.unanswerable for row in rows)) < LEAST_SOLVED:
        raise SumwiseError(
            f"Calibration needs {LEAST_SOLVED} rows with answers, and {' with '.join(calibrate)} has {answerable}."
        )
    with exporting(ModelFolder.named(model), out) as exported:
        if rows:
            scores, calibration = validate(open_model(exported), rows)
            exported.recalibrate(calibration)
            warn(f"Calibrated on {scores['rows']:,} rows, of which it gets {scores['accuracy']:.1%} right.")
    warn(f"The model is in {out} ({sum(file.stat().st_size for file in out.iterdir()) / 1e6:.1f} MB).")

"""The `sumwise` command. Each subcommand parses, calls and shows, and imports heavy modules only when it runs."""

import io
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from sumwise.cli import check, serve, solve
from sumwise.cli.lab import data, evaluate, export, knowledge, reproduce, train
from sumwise.cli.terminal import warn
from sumwise.errors import SumwiseError

_WRONG_CALL = 2
# As a shell reports a command that SIGPIPE has ended.
_PIPE_CLOSED = 141

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
# Unknown options reach `solve` as text, since a problem may begin with a minus sign.
app.command("solve", context_settings={"ignore_unknown_options": True})(solve.solve)
app.command("check")(check.check)
app.command("serve")(serve.serve)
app.command("train")(train.train)
app.command("evaluate")(evaluate.evaluate)
app.command("export")(export.export)
app.command("knowledge")(knowledge.knowledge)
app.command("reproduce")(reproduce.reproduce)
app.add_typer(data.app, name="data")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"sumwise {version('sumwise')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
) -> None:
    """Solve arithmetic word problems offline: an exact answer, worked steps and a confidence."""


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whatever started the command
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            # Windows would give a pipe or a file its local code page, which may have no Chinese.
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that is not UTF-8 must not stop the job, and a write that fails must do so before the exit.
        sys.stdout.reconfigure(errors="replace", line_buffering=True)


def _drop_unwritable_output() -> None:
    """Python would try it again as it exits, and report the error a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> None:
    _prepare_streams()
    try:
        app(prog_name="sumwise")
    except SystemExit as stop:
        # Typer and Rich end with 1 here, which would read as a refusal or a disagreement.
        sys.exit(_PIPE_CLOSED if isinstance(stop.__context__, BrokenPipeError) else stop.code)
    except SumwiseError as error:
        warn(f"Error: {error}")
        sys.exit(_WRONG_CALL)
    except OSError as error:
        warn(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
        _drop_unwritable_output()
        sys.exit(_WRONG_CALL)

"""`sumwise data`."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from sumwise.cli.lab import data_tools
from sumwise.cli.terminal import plain, show, show_table
from sumwise.errors import UnusableRow
from sumwise.expr import to_infix

if TYPE_CHECKING:
    from sumwise.lab.data.rows import Row

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    """List, fetch, inspect, audit and split data sets."""
    if context.invoked_subcommand is None:
        list_sets()


@app.command("list")
def list_sets() -> None:
    """List the known data sets."""
    from sumwise.lab.data.catalog import MAIN_SETS
    from sumwise.lab.data.sources.mirror import data_folder

    folder = data_folder()
    rows = [
        (data.name, "yes" if all((folder / file).is_file() for file in data.files) else "no", data.about, data.licence)
        for data in MAIN_SETS
    ]
    show_table(("Name", "Here", "What it is", "Licence"), rows, numeric=False)
    show(plain(f"Data folder: {folder}"))


@app.command()
def fetch(names: Annotated[list[str], typer.Argument(metavar="SET...")]) -> None:
    """Download data sets into the cache. Training and evaluation also do this by themselves."""
    from sumwise.lab.data.catalog import open_data
    from sumwise.lab.data.sources import mirror

    for data in [open_data(name) for name in names]:
        paths = {mirror.fetch(file) for file in data.files}
        show(plain(f"{data.name}: {len(paths)} files in {mirror.data_folder()}" if paths else f"{data.name}: ready"))


@app.command()
def inspect(name: Annotated[str, typer.Argument(metavar="SET_OR_FILE")]) -> None:
    """Count a set's rows by split and by steps, and say which cannot be trained on."""
    from sumwise.lab.data.catalog import holds_protected_rows, open_data

    data = open_data(name)
    show(plain(data.name, "bold"), *([plain(f"{data.about}. Licence: {data.licence}.")] if data.about else []))
    for split in data.splits:
        # Held-out problems are not for reading.
        with_sample = split in ("train", "all") and not holds_protected_rows(data)
        _inspect_split(split, data.rows(split), with_sample)


app.command()(data_tools.overlap)
app.command()(data_tools.mismatches)
app.command()(data_tools.split)


def _inspect_split(split: str, rows: list["Row"], with_sample: bool) -> None:
    from sumwise.lab.data.equations.examples import to_example
    from sumwise.lab.evaluation.scoring import step_group

    examples, causes = [], Counter[str]()
    for row in (row for row in rows if not row.unanswerable):
        try:
            examples.append(to_example(row))
        except UnusableRow as cause:
            causes[str(cause)] += 1
    stories = len({row.story for row in rows})
    show(plain(""), plain(f"{split}: {len(rows):,} rows in {stories:,} stories", "bold"))
    for steps, size in sorted(Counter(step_group(example.gold) for example in examples).items()):
        show(plain(f"  {size:>6,} with {steps} step{'s' * (steps != '1')}"))
    if unanswerable := sum(bool(row.unanswerable) for row in rows):
        show(plain(f"  {unanswerable:>6,} with no answer"))
    for reason, size in causes.most_common():
        show(plain(f"  {size:>6,} cannot be trained on: {reason}"))
    if examples and with_sample:
        show(plain(f"  First: {examples[0].problem.text} -> {to_infix(examples[0].gold)} = {examples[0].answer}"))

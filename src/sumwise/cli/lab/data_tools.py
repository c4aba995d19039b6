"""`sumwise data split`, `overlap` and `mismatches`. They print ids and counts, never a held-out problem."""

import json
from pathlib import Path
from typing import Annotated

import typer

from sumwise.atomic import check_vacant
from sumwise.cli.options import JsonOption
from sumwise.cli.terminal import plain, show, show_table, warn
from sumwise.errors import SumwiseError
from sumwise.expr import Undefined, format_number

SetArgument = Annotated[str, typer.Argument(metavar="SET_OR_FILE")]


def split(
    name: SetArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, which --data then accepts.")],
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Draws each context's training question.")] = 0,
) -> None:
    """Make a one-to-many split: train on one question about each context, and test on its others."""
    from sumwise.lab.data.catalog import open_data
    from sumwise.lab.data.split_folder import write_splits
    from sumwise.lab.data.splits.audit import repeated
    from sumwise.lab.data.splits.one_to_many import one_to_many, original_splits

    check_vacant(out)
    original = original_splits(open_data(name))
    usable = {part: [row for row in rows if not (row.fault or row.unanswerable)] for part, rows in original.items()}
    if left_out := sum(map(len, original.values())) - sum(map(len, usable.values())):
        warn(f"Warning: {left_out:,} rows are left out, since they cannot be read or have no answer.")
    splits = one_to_many(usable, seed)
    write_splits(splits, out)
    show_table(("Split", "Rows"), ((part, f"{len(rows):,}") for part, rows in splits.items()))
    if leaked := sum(repeated(splits["test"], splits["train"])):
        warn(f"Warning: {leaked:,} test rows repeat a training problem, apart from its numbers.")
    show(plain(f"To train on it: sumwise train --data {out} --out runs/mine"))


def overlap(
    name: SetArgument,
    against: Annotated[
        str | None, typer.Option(metavar="SET_OR_FILE", help="Look in this training data, not the set's own.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Count the held-out rows that repeat a training problem: its text, its wording or its story."""
    from sumwise.lab.data.catalog import open_data
    from sumwise.lab.data.splits.audit import LIKENESSES, repeated, seen_before

    data = open_data(name)
    if against:
        other = open_data(against)
        training = other.rows("train" if "train" in other.splits else other.scored_split)
        seen = {part: training for part in data.splits if part != "train"}
    elif "train" in data.splits:
        seen = {part: seen_before(data, part) for part in data.splits if part != "train"}
    else:
        raise SumwiseError(f"{data.name} has no training split. Name the training data with --against.")
    counts = []
    for part, earlier in seen.items():
        rows = data.rows(part)
        ids = {
            likeness: [row.id for row, found in zip(rows, repeated(rows, earlier, likeness), strict=True) if found]
            for likeness in LIKENESSES
        }
        counts.append((part, f"{len(rows):,}", *(f"{len(found):,}" for found in ids.values())))
        if as_json:
            print(json.dumps({"split": part, "rows": len(rows), **ids}))
    if not as_json:
        show_table(("Split", "Rows", "Same text", "Same but for numbers", "Same story"), counts)


def mismatches(name: SetArgument, as_json: JsonOption = False) -> None:
    """List the rows whose equation does not give their answer."""
    from sumwise.lab.data.catalog import open_data
    from sumwise.lab.data.splits.audit import missed_answers

    data, found, checked = open_data(name), [], 0
    for part in data.splits:
        rows = data.rows(part)
        checked += sum(row.equation is not None and row.answer is not None for row in rows)
        for row, value in missed_answers(rows):
            assert row.answer is not None
            gives = f"undefined: {value.cause}" if isinstance(value, Undefined) else format_number(value)
            found.append({"split": part, "id": row.id, "answer": format_number(row.answer), "equation_gives": gives})
    if as_json:
        print("".join(json.dumps(one) + "\n" for one in found), end="")
        return
    if found:
        show_table(("Split", "Row", "Answer", "The equation gives"), (list(one.values()) for one in found))
    show(plain(f"Of {checked:,} rows with an equation and an answer, the two disagree in {len(found):,}."))

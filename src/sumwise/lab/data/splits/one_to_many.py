"""The one-to-many split (Kim et al. 2023): train on one question about a context, and test on its others."""

import random
from collections import defaultdict
from collections.abc import Sequence

from sumwise.errors import Refusal, SumwiseError
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.splits.audit import without_numbers
from sumwise.lab.data.splits.cuts import cut_validation
from sumwise.text import read_problem

Splits = dict[str, list[Row]]


def context_of(row: Row) -> str:
    """A key shared by texts that differ only in their question and their numbers."""
    if row.context is not None:
        return row.context or row.text
    try:
        before_question = row.text[: read_problem(row.text).question[0]]
    except Refusal:
        return row.text
    return without_numbers(before_question) or row.text


def by_context(rows: Sequence[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[context_of(row)].append(row)
    return dict(groups)


def original_splits(data: DataSet) -> Splits:
    """As its makers published them. The rows of a set that has no test split take that place."""
    splits: Splits = {"train": [], "validation": [], "test": data.rows(data.scored_split)}
    for split in list(data.splits)[:-1]:
        splits["train" if data.validation_is_cut else split] += data.rows(split)
    return splits


def one_to_many(original: Splits, seed: int) -> Splits:
    """Of each test context, a lone row validates; of several, a random one trains and the rest test."""
    groups = by_context(original["test"]).values()
    if all(len(group) == 1 for group in groups):
        raise SumwiseError("No two problems share a context, so there is no one-to-many split.")
    draw, lone = random.Random(seed), [group[0] for group in groups if len(group) == 1]
    shuffled = [draw.sample(group, len(group)) for group in groups if len(group) > 1]
    # With nothing else to train on, lone rows are too many to spend on validation.
    validating, training = (lone, []) if original["train"] else cut_validation(lone)
    return {
        "train": [*original["train"], *training, *(group[0] for group in shuffled)],
        "validation": [*original["validation"], *validating],
        "test": [row for group in shuffled for row in group[1:]],
    }

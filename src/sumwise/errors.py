"""The failures that a user can cause, and so is told about without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class SumwiseError(Exception):
    """Bad input, settings or files. The message names the cause."""


class ModelError(SumwiseError):
    """A model folder is missing, damaged or unusable with this install."""


class Refusal(SumwiseError):
    """One problem cannot be attempted. Solvers turn this into a `refused` solution."""


class UnusableRow(SumwiseError):
    """One row cannot be trained on. The message is a kind of cause, so that rows can be counted by it."""


@contextmanager
def needing_train_extra(job: str) -> Iterator[None]:
    """Around imports that only the train extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SumwiseError(
            f"{job} needs the train extra ({error.name} is not installed). "
            'In a clone of sumwise, run: pip install ".[train]"'
        ) from None

"""The failures that a user can cause, and so is told about without a traceback."""


class SumwiseError(Exception):
    """Bad input, settings or files. The message names the cause."""


class ModelError(SumwiseError):
    """A model folder is missing, damaged or unusable with this install."""


class Refusal(SumwiseError):
    """One problem cannot be attempted. Solvers turn this into a `refused` solution."""


class UnusableRow(SumwiseError):
    """One row cannot be trained on. The message is a kind of cause, so that rows can be counted by it."""

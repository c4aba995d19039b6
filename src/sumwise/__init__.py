"""Solve arithmetic word problems: an exact answer, worked steps and a confidence.

The names in `__all__` are the public interface. Every submodule is private, and may change in any release.
"""

from sumwise.errors import ModelError, SumwiseError
from sumwise.loading import load, solve
from sumwise.solving.solution import Solution, Solver

__all__ = ["ModelError", "Solution", "Solver", "SumwiseError", "load", "solve"]

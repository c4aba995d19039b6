"""From raw text to a `Problem`. Training and solving both read through `read_problem`."""

from sumwise.text.problem import Kind, Problem, Quantity
from sumwise.text.reading import language_of, read_in, read_problem

__all__ = ["Kind", "Problem", "Quantity", "language_of", "read_in", "read_problem"]

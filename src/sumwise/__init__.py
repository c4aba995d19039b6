"""Solve arithmetic word problems: an exact answer, worked steps and a confidence.

The names in `__all__` are the public interface. Every submodule is private, and may change in any release.
"""

import os
from typing import TYPE_CHECKING

from sumwise.errors import ModelError, SumwiseError
from sumwise.solving.solution import Solution, Solver

__all__ = ["ModelError", "Solution", "Solver", "SumwiseError", "check", "load", "solve"]

# These libraries report on their use unless told not to, and read this as they are imported. It is set here, ahead of
# every submodule, because others import them too: the ONNX exporter brings in ONNX Runtime.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

if TYPE_CHECKING:
    from sumwise.loading import check, load, solve
else:

    def __getattr__(name: str) -> object:
        """The functions take a third of a second to import, so that waits for their first use."""
        if name not in __all__:
            raise AttributeError(f"module 'sumwise' has no attribute {name!r}")
        from sumwise import loading

        return getattr(loading, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

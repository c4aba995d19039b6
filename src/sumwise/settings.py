"""The base of every typed config and stored record."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from sumwise.errors import SumwiseError


class Settings(BaseModel):
    """Immutable, and rejects unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def parse(cls, values: object, origin: str) -> Self:
        """Validate `values`, reporting every fault at once under the name of their `origin`."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = [
                ".".join(map(str, fault["loc"]))
                + ": "
                + ("unknown key" if fault["type"] == "extra_forbidden" else fault["msg"])
                for fault in error.errors()
            ]
            raise SumwiseError(f"{origin} is not valid: {'; '.join(faults)}") from None


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, table by table."""
    merged = dict(base)
    for key, change in changes.items():
        below = merged.get(key)
        both_tables = isinstance(below, Mapping) and isinstance(change, Mapping)
        merged[key] = overlay(merged[key], change) if both_tables else change
    return merged

"""What a stored run really was, whatever its variant's name now stands for. Only runs of one setup are pooled."""

import json
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from sumwise.lab.experiments.stored import RunResult
from sumwise.lab.training.config import read_config
from sumwise.settings import overlay

# These do not change what a run measures.
_INCIDENTAL = {"training": dict.fromkeys(("seed", "workers", "checkpoint_minutes"))}


def essential_config(run: RunResult) -> dict[str, Any]:
    return overlay(run.config, _INCIDENTAL)


def setup_of(run: RunResult) -> str:
    """Equal for the runs that differ only in their fold or seed."""
    return json.dumps([essential_config(run), run.width, run.parser, run.reading_version], sort_keys=True)


def by_setup(runs: Sequence[RunResult]) -> list[list[RunResult]]:
    """Those that trained longest come first."""
    groups: dict[str, list[RunResult]] = {}
    for run in runs:
        groups.setdefault(setup_of(run), []).append(run)
    return sorted(groups.values(), key=problems_seen, reverse=True)


def problems_seen(runs: Sequence[RunResult]) -> float:
    return fmean(run.problems_seen for run in runs)


def form_and_width(run: RunResult) -> str:
    if not run.variant.startswith("athena"):
        return f"width {run.width}" + ", flat parses" * (run.parser == "flat")
    model, paper = run.config.get("model", {}), read_config("athena-paper")["model"]
    if overlay(model, {table: paper[table] for table in ("expansion", "teaching")}) == model:
        return f"the paper's form, width {run.width}"
    has_hints = model.get("expansion", {}).get("usage_hints", True)
    return f"sumwise's form {'with' if has_hints else 'without'} usage hints, width {run.width}"


def described(runs: Sequence[RunResult]) -> str:
    """Of runs of one setup."""
    return f"{form_and_width(runs[0])}, {problems_seen(runs):,.0f} problems"

"""Plots of stored results."""

from collections.abc import Iterator, Mapping
from textwrap import shorten
from typing import TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sumwise.lab.experiments.stored import Attention, RunResult
from sumwise.lab.experiments.summary import Mean

Value = TypeVar("Value")

_LINE_STYLES = ("-", "--", ":", "-.")
_COLOURS = 10


def learning_curves(runs: Mapping[str, RunResult]) -> Figure:
    figure = Figure((10, max(4, 0.22 * len(runs))), layout="constrained")
    axes = figure.subplots()
    for number, (label, run) in enumerate(runs.items()):
        steps, accuracies = np.array(run.curve).reshape(-1, 2).T
        style = _LINE_STYLES[number // _COLOURS % len(_LINE_STYLES)]
        axes.plot(100 * steps / max(run.steps, 1), 100 * accuracies, marker=".", linestyle=style, label=label)
    axes.set(xlabel="Share of the run's steps (%)", ylabel="Validation accuracy (%)", xlim=(0, 102))
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", fontsize=9)
    return figure


def _panels(figure: Figure, groups: Mapping[str, Mapping[str, Value]]) -> Iterator[tuple[Axes, list[Value]]]:
    """A panel for each benchmark, with a line for each model."""
    heights = [len(models) + 1 for models in groups.values()]
    figure.set_size_inches(9, 1.2 + 0.55 * sum(heights))
    panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, models) in zip(panels, groups.items(), strict=True):
        axes.set_yticks(range(len(models)), list(models))
        axes.set(title=title, ylim=(len(models) - 0.4, -0.6), axisbelow=True)
        axes.grid(axis="x", alpha=0.3)
        yield axes, list(models.values())


def gains(groups: Mapping[str, Mapping[str, tuple[Mean, Mean]]]) -> Figure:
    figure = Figure(layout="constrained")
    for axes, pairs in _panels(figure, groups):
        places, (before, after) = np.arange(len(pairs)), np.array(pairs).transpose(1, 2, 0)  # each [2, models]
        axes.barh(places - 0.2, before[0], 0.4, xerr=before[1], color="0.75", label="Without the added questions")
        bars = axes.barh(places + 0.2, after[0], 0.4, xerr=after[1], color="C0", label="With them")
        axes.bar_label(bars, [f"{change:+.1f}" for change in after[0] - before[0]], padding=4)
        axes.margins(x=0.1)
    axes.set_xlim(left=0)
    axes.set_xlabel("Test accuracy (%), with its standard error")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


def rates(groups: Mapping[str, Mapping[str, Mean]]) -> Figure:
    figure = Figure(layout="constrained")
    for axes, means in _panels(figure, groups):
        values, errors = np.array(means).T
        axes.bar_label(axes.barh(range(len(means)), values, 0.6, xerr=errors), fmt="%.1f", padding=4)
        axes.margins(x=0.1)
    axes.set_xlim(left=0)
    axes.set_xlabel("Wrong answers that repeat the trained equation (%), with the standard error")
    return figure


def attention(stored: Attention) -> Figure:
    weights = np.array(list(stored.thoughts.values()))  # [thoughts, words]
    figure = Figure((3.5 + 0.2 * len(stored.words), 2 + 0.35 * len(weights)), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(weights, cmap="Blues", aspect="auto", vmin=0)
    is_upright = max(map(len, stored.words)) <= 3  # as Chinese characters and numbers can be
    axes.set_xticks(range(len(stored.words)), stored.words, rotation=0 if is_upright else 90, fontsize=9)
    axes.set_yticks(range(len(weights)), [shorten(thought, 40) for thought in stored.thoughts])
    figure.colorbar(image, label="Attention", pad=0.01)
    return figure

"""The results page: every experiment, from the stored results."""

from collections.abc import Callable, Sequence
from statistics import fmean

from sumwise.atomic import replacing
from sumwise.lab.experiments.catalog import EXPERIMENTS
from sumwise.lab.experiments.document import PLOTS, Block, Plot, Table, markdown
from sumwise.lab.experiments.stored import PAGE, RunResult, Store
from sumwise.lab.knowledge import pictures

_OPENING = """\
# Results

`sumwise reproduce` writes this page from the files in `stored`. Scores are strict answer accuracies in percent, on the
test split unless marked otherwise, with weights chosen on validation rows.

| Mark | Meaning |
|---|---|
| measured here | Trained and scored by sumwise. The last third of each run added a point at most on validation |
| not converged | Trained and scored by sumwise, but a run was still improving, or was validated under nine times |
| published only | The paper's figure. Nothing was run |

After ± stands the standard error: over seeds if several ran the same folds, else over runs, and for one run over its
rows. A leaked row is a test problem that the training or validation split repeats, apart from its numbers."""


def write_page(store: Store, report: Callable[[str], None]) -> dict[str, list[Block]]:
    """Gives each experiment's part of it."""
    parts = {name: experiment.show(experiment, store) for name, experiment in EXPERIMENTS.items()}
    blocks: list[Block] = [_OPENING]
    for name, experiment in EXPERIMENTS.items():
        blocks += [f"## {experiment.title}", f"`sumwise reproduce {name}`. {experiment.note}".strip(), *parts[name]]
    if store.runs:
        blocks += ["## The runs", _runs_table(list(store.runs.values()))]
    store.create()
    _draw([block for block in blocks if isinstance(block, Plot)], store, report)
    shown = [block for block in blocks if not isinstance(block, Table) or block.rows]
    with replacing(store.path / PAGE) as scratch:
        scratch.write_text("\n\n".join(map(markdown, shown)) + "\n", "utf-8")
    return parts


def _draw(plots: Sequence[Plot], store: Store, report: Callable[[str], None]) -> None:
    for plot in plots:
        if plot.draw:
            (store.path / PLOTS).mkdir(exist_ok=True)
            with replacing(store.path / plot.file) as scratch:
                pictures.save(plot.draw, scratch, ".png")
    shows_chinese = (
        (run.data == "unbiasedmwp" and run.attention) or (run.data == "math23k" and run.knowledge)
        for run in store.runs.values()
    )
    if any(shows_chinese) and not pictures.chinese_fonts():
        report("Warning: no Chinese font was found, so plots show boxes. Install Noto Sans CJK, then add --report.")


def _runs_table(runs: Sequence[RunResult]) -> Table:
    """A line for each model and data set, and for each way in which it was trained."""
    groups: dict[tuple[str, ...], list[RunResult]] = {}
    for run in sorted(runs, key=lambda run: (run.variant, run.data, run.seed)):
        encoder = run.config.get("model", {}).get("encoder") or {}
        name = encoder.get("name", "none") + (f", {encoder['layers']} layers" if encoder.get("layers") else "")
        groups.setdefault((run.variant, run.data, run.preset, name, run.hardware), []).append(run)
    return Table(
        ("Model", "Data", "Preset", "Encoder", "Hardware", "Seeds", "Minutes a run", "Problems seen"),
        [
            (
                *key,
                ", ".join(str(run.seed) for run in alike),
                f"{fmean(run.minutes for run in alike):.1f}",
                f"{fmean(run.problems_seen for run in alike):,.0f}",
            )
            for key, alike in groups.items()
        ],
    )

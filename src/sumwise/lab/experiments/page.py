"""The results page: every experiment, from the stored results."""

from collections.abc import Callable, Sequence
from statistics import fmean

from sumwise.atomic import replacing
from sumwise.lab.experiments.catalog import EXPERIMENTS
from sumwise.lab.experiments.claims import claims_table
from sumwise.lab.experiments.document import NOT_RUN, PLOTS, Block, Plot, PublishedOnly, Table, markdown
from sumwise.lab.experiments.setups import by_setup, form_and_width, problems_seen
from sumwise.lab.experiments.stored import PAGE, RunResult, Store
from sumwise.lab.knowledge import pictures

PUBLISHED_PAGE = "published.md"

_OPENING = """\
# Results

`sumwise reproduce` writes this page from the files in `stored`.

## The papers' claims"""

_LEGEND = f"""\
A difference is in points of strict test accuracy, between runs of the same fold and seed, with its standard error. A
claim holds if that is over two errors above zero, and does not hold if it is as far below. With one run of each model,
the error covers the choice of test rows but not of seed.

## Reading the tables

Scores are answer accuracies in percent, with weights chosen on validation rows. Runs of different setups have separate
rows, and rows with unequal numbers of problems are no fair comparison. Figures that the papers give and nothing here has
measured are on [a page of their own]({PUBLISHED_PAGE}).

| Term | Meaning |
|---|---|
| strict | Within 1e-4 of the answer, relative above 1. Every row counts |
| lenient | As ATHENA's authors score: within one unit of the last printed decimal, so within 1 on SVAMP, and without rows that need an unseen constant. Results of format 1 lack it |
| leaked row | A test problem that the training or validation split repeats, apart from its numbers |
| converged | Validated nine times or more, and flat to within a point over the last third |
| form | ATHENA as in the paper, or with sumwise's defaults: value hints, algebraic identity and a ranking loss |
| ± | The standard error: over seeds if several ran the same folds, else over runs, and for one run over its rows |"""  # noqa: E501

_PUBLISHED_OPENING = f"""\
# Published only

The papers give these figures, and no stored run has measured them. [Results]({PAGE}) has the rest."""


def write_page(store: Store, report: Callable[[str], None]) -> dict[str, list[Block]]:
    """Gives each experiment's part of it."""
    parts = {name: experiment.show(experiment, store) for name, experiment in EXPERIMENTS.items()}
    blocks: list[Block] = [_OPENING, claims_table(list(EXPERIMENTS.values()), store), _LEGEND]
    published: list[Block] = [_PUBLISHED_OPENING]
    not_run = []
    for name, experiment in EXPERIMENTS.items():
        heading = [f"## {experiment.title}", f"`sumwise reproduce {name}`. {experiment.note}".strip()]
        own = [block for block in parts[name] if not isinstance(block, PublishedOnly)]
        if own == [NOT_RUN]:
            not_run.append(f"- {experiment.title} (`{name}`)")
        else:
            blocks += [*heading, *own]
        if unmeasured := [block for block in parts[name] if isinstance(block, PublishedOnly)]:
            published += [*heading, *unmeasured]
    if not_run:
        blocks += ["## Not run", "\n".join(not_run)]
    if store.runs:
        blocks += ["## The runs", _runs_table(list(store.runs.values()))]
    store.create()
    _draw([block for block in blocks if isinstance(block, Plot)], store, report)
    for file, content in ((PAGE, blocks), (PUBLISHED_PAGE, published)):
        with replacing(store.path / file) as scratch:
            scratch.write_text("\n\n".join(map(markdown, content)) + "\n", "utf-8")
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
        groups.setdefault((run.variant, run.data, run.preset, run.hardware, run.cpu or "not recorded"), []).append(run)
    return Table(
        (
            *("Model", "Data", "Preset", "Hardware", "CPU", "Setup", "Encoder", "Parser"),
            *("Seeds", "Minutes a run", "Problems a run"),
        ),
        [
            (
                *(*key, form_and_width(alike[0]), _encoder(alike[0]), _parser(alike[0])),
                ", ".join(str(run.seed) for run in alike),
                f"{fmean(run.minutes for run in alike):.1f}",
                f"{problems_seen(alike):,.0f}",
            )
            for key, group in groups.items()
            for alike in by_setup(group)
        ],
    )


def _encoder(run: RunResult) -> str:
    encoder = run.config.get("model", {}).get("encoder") or {}
    return encoder.get("name", "") + (f", {encoder['layers']} layers" if encoder.get("layers") else "")


def _parser(run: RunResult) -> str:
    return run.parser or ("not recorded" if run.variant.startswith(("hms", "cogsolver")) else "")

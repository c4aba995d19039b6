"""What `sumwise reproduce` can name."""

from collections.abc import Sequence

from sumwise.errors import SumwiseError
from sumwise.lab.experiments import athena, cogsolver
from sumwise.lab.experiments import variants as v
from sumwise.lab.experiments.experiment import Cell, Experiment
from sumwise.lab.experiments.scores import accuracy_tables

# CogSolver's slides have no figure for these, so they also run on the MAWPS of ATHENA's paper.
_LATER_MODELS = (v.TRANSFORMER, v.DEDUCTREASONER, v.ATHENA)
_ALL_MODELS = Experiment(
    "all-models",
    "All twelve models on MAWPS",
    accuracy_tables,
    (
        *(cell for cell in cogsolver.ACCURACY if cell.benchmark == cogsolver.MAWPS_2373),
        *(Cell(variant, cogsolver.MAWPS_2373, None) for variant in _LATER_MODELS),
        *(cell for cell in athena.ACCURACY if cell.benchmark == athena.MAWPS and cell.variant in _LATER_MODELS),
    ),
    two_core=("*",),
    note="The two papers use different sets under this name, so compare within one set.",
)

EXPERIMENTS = {one.name: one for one in (_ALL_MODELS, *athena.EXPERIMENTS, *cogsolver.EXPERIMENTS)}
_EXTRAS = ("athena-table-1", "athena-table-4", "athena-figure-5", "cogsolver-forms")
GROUPS = {"core": [name for name in EXPERIMENTS if name not in _EXTRAS], "all": list(EXPERIMENTS)}


def experiments_named(names: Sequence[str]) -> list[Experiment]:
    chosen = dict.fromkeys(one for name in names for one in GROUPS.get(name, [name]))
    if unknown := [name for name in chosen if name not in EXPERIMENTS]:
        raise SumwiseError(
            f"There is no experiment called {unknown[0]}. Choose from: {', '.join(EXPERIMENTS | GROUPS)}."
        )
    return [EXPERIMENTS[name] for name in chosen]

"""The experiments of CogSolver (Liu et al., ICDM 2022), with the figures of its conference slides."""

from typing import Any

from sumwise.lab.experiments import studies
from sumwise.lab.experiments import variants as v
from sumwise.lab.experiments.athena import MATH23K
from sumwise.lab.experiments.experiment import Benchmark, Experiment, beats, grid, reduced
from sumwise.lab.experiments.scores import accuracy_tables

MAWPS_2373 = Benchmark("mawps-2373", "MAWPS (2,373)", has_folds=True)
_BENCHMARKS = (MATH23K, MAWPS_2373)

ACCURACY = grid(
    _BENCHMARKS,
    (v.DNS, "58.1 59.5"),
    (v.MATH_EN, "66.7 69.2"),
    (v.T_RNN, "66.9 66.8"),
    (v.GROUP_ATT, "69.5 76.1"),
    (v.GTS, "74.3 78.6"),
    (v.KA_S2T, "76.3 ?"),
    (v.HMS, "75.5 80.4"),
    (v.GRAPH2TREE, "76.4 82.0"),
    (v.COGSOLVER, "77.3 82.9"),
)


def _with(change: str, title: str, **model: Any) -> v.Variant:
    return v.COGSOLVER.changed(change, title, {"model": model})


_ABLATIONS = (
    (v.COGSOLVER, "77.3 82.9"),
    (_with("no-relations", "without relations", store={"relations": False}), "75.4 80.9"),
    (_with("no-rule", "without the rule", store={"rule_weight": 0}), "76.6 82.0"),
    (_with("fixed-semantics", "without applying semantics", apply={"semantics": False}), "75.8 82.0"),
    (_with("fixed-relations", "without applying relations", apply={"relations": False}), "76.1 81.8"),
    (_with("no-update", "without updating relations", update={"relations": False}), "74.1 79.6"),
)
_FORMS = (
    v.COGSOLVER,
    _with("random-start", "from random vectors", words={"start": "random"}, store={"operator_start": "random"}),
    _with("free-gates", "with free gates", apply={"gate_floor": 0}),
    _with("plain-messages", "with plain messages", apply={"messages": "plain"}),
    _with("pairwise-proposals", "with pairwise proposals", apply={"proposals": "pairwise"}),
    _with("separate-passes", "with separate passes", apply={"shared_passes": False}),
    _with("random-operators", "from random operators", store={"operator_start": "random"}),
    _with("flat", "without a parser", parsing={"parser": "flat"}),
)
# In the order of the ablations.
_MECHANISMS = (
    "Storing relations",
    "The commutative rule",
    "Applying semantics",
    "Applying relations",
    "Updating relations",
)

EXPERIMENTS = (
    Experiment(
        "cogsolver-accuracy",
        "CogSolver: accuracy",
        accuracy_tables,
        ACCURACY,
        two_core=("cogsolver:math23k", "*:mawps-2373"),
        note="The authors' code chooses its epoch on the test split. They published no folds of this MAWPS, so the "
        "folds here are not theirs.",
        claims=(beats("CogSolver's knowledge beats HMS", v.COGSOLVER, v.HMS),),
    ),
    Experiment(
        "cogsolver-ablations",
        "CogSolver: ablations",
        accuracy_tables,
        reduced(grid(_BENCHMARKS, *_ABLATIONS), *(variant for variant, _ in _ABLATIONS)),
        two_core=tuple(f"{variant.name}:{MAWPS_2373.name}" for variant, _ in _ABLATIONS),
        claims=tuple(
            beats(f"{mechanism} helps CogSolver", v.COGSOLVER, without)
            for mechanism, (without, _) in zip(_MECHANISMS, _ABLATIONS[1:], strict=True)
        ),
    ),
    Experiment(
        "cogsolver-knowledge",
        "CogSolver: what it has learned",
        studies.knowledge,
        grid(_BENCHMARKS, (v.COGSOLVER, "? ?")),
        two_core=("*",),
        note="From each cell's first run: how many words relate to an operator, and the strongest. The slides also "
        "report that 77.2% of common-sense pairs are related on Math23k, without naming their source or a random "
        "baseline.",
    ),
    Experiment(
        "cogsolver-cases",
        "CogSolver: case study",
        studies.cases,
        grid((MAWPS_2373,), (v.COGSOLVER, "?"), (v.GRAPH2TREE, "?")),
        two_core=("*",),
        note="These are the slides' two problems, retold with numbers of our own. The published answers are to the "
        "slides' wording, which MAWPS's training rows hold, so these are the harder test.",
    ),
    Experiment(
        "cogsolver-forms",
        "CogSolver: the slides' form against the authors' implementation",
        accuracy_tables,
        reduced(grid((MAWPS_2373,), *((variant, "?") for variant in _FORMS)), *_FORMS),
        two_core=("*-narrow:mawps-2373",),
        scores_test=False,
        note="This is not in the slides. Each row changes one choice.",
    ),
)

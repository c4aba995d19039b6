"""The experiments of ATHENA's paper (Kim, Kim, Hahn and Han, EMNLP 2023), with the figures of its review draft."""

from dataclasses import replace

from sumwise.lab.experiments import counts, studies
from sumwise.lab.experiments import variants as v
from sumwise.lab.experiments.experiment import Benchmark, Cell, Claim, Experiment, Term, beats, grid, reduced
from sumwise.lab.experiments.scores import accuracy_tables

MAWPS = Benchmark("mawps", "MAWPS", has_folds=True)
_ASDIV = Benchmark("asdiv-a", "ASDiv-A", has_folds=True)
MATH23K = Benchmark("math23k", "Math23k")
_SVAMP = Benchmark("svamp", "SVAMP")
_UNBIASED = Benchmark("unbiasedmwp", "UnbiasedMWP")
_SVAMP_1N = Benchmark("svamp-1n", "SVAMP (1:N)", has_folds=True)
_UNBIASED_1N = Benchmark("unbiasedmwp-1n", "UnbiasedMWP (1:N)", has_folds=True)
_BENCHMARKS = (MAWPS, _ASDIV, MATH23K, _SVAMP, _UNBIASED, _SVAMP_1N, _UNBIASED_1N)

_LARGE_ATHENA, _LARGE_DEDUCT = v.ATHENA.sized("large"), v.DEDUCTREASONER.sized("large")

ACCURACY = grid(
    _BENCHMARKS,
    (v.TRANSFORMER, "85.6 59.3 61.5 20.7 20.5±0.73 9.7±0.19 16.9±0.31"),
    (v.GTS, "82.6 71.4 75.6 30.8 26.2±0.20 12.2±0.37 22.8±0.22"),
    (v.GRAPH2TREE, "83.7 77.4 77.4 36.5 27.2±0.37 25.3±0.12 24.3±0.25"),
    (v.R_TRANSFORMER, "88.4 72.1 76.9 30.3 18.3±0.15 13.5±0.33 14.9±0.20"),
    (v.R_GTS, "88.5 81.2 - 41.0 - 40.9±0.50 -"),
    (v.R_GRAPH2TREE, "88.7 82.2 - 43.8 - 31.8±0.36 -"),
    (v.DEDUCTREASONER, "92.0±0.20 83.1±0.24 85.1±0.24 45.0±0.10 31.6±0.51 42.5±0.41 26.5±0.55"),
    (v.ATHENA, "92.2±0.10 86.4±0.11 84.4±0.24 45.6±0.50 36.2±0.67 52.5±0.50 35.4±0.45"),
    (_LARGE_DEDUCT, "92.6±0.16 89.1±0.46 85.8±0.42 50.3±0.30 34.9±0.11 51.6±0.38 33.7±0.60"),
    (_LARGE_ATHENA, "93.0±0.20 91.0±0.13 86.5±0.25 54.8±0.63 42.0±0.57 67.8±0.58 48.4±0.38"),
)
_TABLE_2 = reduced(ACCURACY, v.DEDUCTREASONER, v.ATHENA)
_ONE_TO_MANY = tuple(cell for cell in _TABLE_2 if cell.benchmark in (_SVAMP_1N, _UNBIASED_1N))
_CONTROLS = tuple(
    Cell(cell.variant, cell.benchmark._replace(name=f"{cell.benchmark.name}/control"), None) for cell in _ONE_TO_MANY
)


def _expanding(change: str, title: str, **settings: object) -> v.Variant:
    return v.ATHENA.changed(change, title, {"model": {"expansion": settings}})


_NO_UPDATE = _expanding("no-update", "without update", reasoning="no_update")
_NO_REASON = _expanding("no-reason", "without reason and update", reasoning="none")
_ABLATIONS = grid(
    _BENCHMARKS,
    (v.ATHENA, "92.2 86.4 85.1 45.6 36.2 52.5 35.4"),
    (_NO_UPDATE, "92.1 84.8 82.7 44.9 34.9 52.4 34.7"),
    (_NO_REASON, "90.6 85.0 65.7 44.7 36.3 51.5 34.6"),
)
# With usage hints the answer scorer attends to more than the goal, which would confound Table 7 and Figure 5.
_UNHINTED = replace(_expanding("unhinted", "without usage hints", usage_hints=False), follows_paper=True)
_WHOLE_QUESTION = _expanding("question", "with the whole question", goal="question", usage_hints=False)
_GOALS = grid(
    _BENCHMARKS,
    (_UNHINTED, "92.2 86.4 - 45.6 36.2 52.5 35.4"),
    (_WHOLE_QUESTION, "92.0 86.3 - 44.9 36.3 51.0 33.4"),
    (_UNHINTED.sized("large"), "93.0 91.0 - 54.8 42.0 67.8 48.4"),
    (_WHOLE_QUESTION.sized("large"), "92.9 91.2 - 54.4 41.0 66.9 46.8"),
)
_GAINS_MORE = Claim(
    "ATHENA gains more than DeductReasoner from a second question on a story",
    (
        *(Term(1, v.ATHENA), Term(-1, v.ATHENA, is_control=True)),
        *(Term(-1, v.DEDUCTREASONER), Term(1, v.DEDUCTREASONER, is_control=True)),
    ),
)


def _sweep(size: v.Size, batches: tuple[int, ...], rates: str) -> tuple[Cell, ...]:
    athena = v.ATHENA.sized(size)
    return tuple(
        Cell(
            athena.changed(f"b{batch}-{rate}", f"at batch {batch}, rate {rate}", v.rate(float(rate), batch_size=batch)),
            _SVAMP,
            None,
        )
        for batch in batches
        for rate in rates.split()
    )


_PAPER_RATES = "5e-6 7e-6 1e-5 1.3e-5 1.5e-5 2e-5"
_SWEEP = (
    *_sweep("base", (4, 8), _PAPER_RATES),
    *_sweep("large", (4, 8), _PAPER_RATES),
    *_sweep("small", (8, 16), "5e-5 2e-4"),
)
_SMALL_ON_SVAMP, _SMALL_ONE_TO_MANY = ("*-small:svamp",), ("*-small:svamp-1n*",)

EXPERIMENTS = (
    Experiment(
        "athena-table-1",
        "ATHENA, Table 1: several questions on one story",
        studies.cases,
        reduced(
            grid((_UNBIASED, _UNBIASED_1N), (_LARGE_DEDUCT, "? ?"), (_LARGE_ATHENA, "? ?")),
            _LARGE_DEDUCT,
            _LARGE_ATHENA,
        ),
        two_core=("*-small",),
        note="The paper prints the story in English; here it is retold in Chinese. Its one-to-many models had trained "
        "on the question about the original area. Here that depends on the draw.",
    ),
    Experiment(
        "athena-table-2",
        "ATHENA, Table 2: accuracy",
        accuracy_tables,
        _TABLE_2,
        two_core=("athena-base:svamp", "deductreasoner-base:svamp", *_SMALL_ONE_TO_MANY),
        note="On MAWPS, ASDiv-A and SVAMP the authors' code chooses its epoch on the test split, and on SVAMP it "
        "accepts any error below 1. Both can only raise a published figure.",
    ),
    Experiment(
        "athena-table-3",
        "ATHENA, Table 3: ablations",
        accuracy_tables,
        reduced(_ABLATIONS, v.ATHENA, _NO_UPDATE, _NO_REASON),
        two_core=_SMALL_ON_SVAMP,
        note="The paper gives the full model 85.1 on Math23k here, and 84.4 in Table 2.",
        claims=(
            beats("ATHENA's reasoning vector helps", v.ATHENA, _NO_REASON),
            beats("Updating ATHENA's reasoning vector helps", v.ATHENA, _NO_UPDATE),
        ),
    ),
    Experiment(
        "athena-table-4",
        "ATHENA, Table 4: a sweep over batch size and learning rate",
        accuracy_tables,
        _SWEEP,
        two_core=_SMALL_ON_SVAMP,
        scores_test=False,
        note="The paper gives the grid but no scores, and does not name the data. It chose batch 4, with a rate of "
        "1.3e-5 for the base encoder and 7e-6 for the large.",
    ),
    Experiment(
        "athena-table-5",
        "ATHENA, Table 5: the one-to-many splits",
        counts.split_table,
        count=counts.count_splits,
        note="Rows are given as train / validation / test. The authors' files leave out the problems of SVAMP's "
        "training split that need a constant or have a wrong answer, which the paper counts.",
    ),
    Experiment(
        "athena-table-6",
        "ATHENA, Table 6: the thoughts that a problem needs",
        counts.thought_table,
        count=counts.count_thoughts,
        note="Each is the least, the mean with its standard error, and the most, when just the thoughts of a problem's "
        "equation are accepted. The paper's figures come out only with four transforms, where its text has two; with "
        "depth 0 counted; and over SVAMP's test split, Math23k without its test split, and all rows of the other sets. "
        "A published figure agrees if ours rounds to it. The files of MAWPS hold one problem that needs the constant "
        "0.05, which adds candidates to every row. On ASDiv-A, the paper's least depth of 1 cannot go with its least "
        "path of 3 thoughts.",
    ),
    Experiment(
        "athena-table-7",
        "ATHENA, Table 7: the goal from the last mark, or from the whole question",
        accuracy_tables,
        reduced(_GOALS, _UNHINTED, _WHOLE_QUESTION),
        two_core=_SMALL_ON_SVAMP,
    ),
    Experiment(
        "athena-figure-3",
        "ATHENA, Figure 3: what one question on each context adds",
        studies.gains,
        (*_ONE_TO_MANY, *_CONTROLS),
        two_core=_SMALL_ONE_TO_MANY,
        note="The control has the same validation and test rows, and trains without the added questions. The paper's "
        "own values are in its picture only.",
        claims=(_GAINS_MORE,),
    ),
    Experiment(
        "athena-figure-4",
        "ATHENA, Figure 4: wrong answers that follow the trained question",
        studies.copied,
        _ONE_TO_MANY,
        two_core=_SMALL_ONE_TO_MANY,
        note="A wrong answer counts if its context's trained question has as many numbers and another solution. It "
        "repeats that solution if it has its value on the test problem's numbers. The paper's own values are in its "
        "picture only.",
    ),
    Experiment(
        "athena-figure-5",
        "ATHENA, Figure 5: what thoughts attend to",
        studies.attention,
        reduced(grid((_UNBIASED, _SVAMP), (_UNHINTED.sized("large"), "? ?")), _UNHINTED.sized("large")),
        two_core=("*-small",),
        note="Table 1's last question, retold in the model's language. With a goal of one token, training never shapes "
        "these attention weights, so they illustrate and do not explain.",
    ),
)

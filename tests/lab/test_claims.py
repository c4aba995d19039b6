"""The table of the papers' claims, on made-up results."""

from pathlib import Path

import pytest

from sumwise.lab.experiments import catalog
from sumwise.lab.experiments.claims import claims_table
from sumwise.lab.experiments.stored import Store, Tally

(TEMPLATE,) = Store(Path(__file__).parents[1] / "fixtures" / "results-2").runs.values()
VARIANTS = {cell.variant.name: cell.variant for one in catalog.EXPERIMENTS.values() for cell in one.cells}
BEATS_HMS = "CogSolver's knowledge beats HMS"
ROWS = 400


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def add(store, variant, correct, data="mawps-2373/0", **changes):
    """A run that gets the first `correct` rows right."""
    run = {
        "variant": variant,
        "data": data,
        "config": VARIANTS[variant].config("two-core", data),
        "problems_seen": 1000,
    }
    scores = {"test": Tally(rows=ROWS, correct=correct), "marks": ("1" * correct).ljust(ROWS, "0")}
    store.add(TEMPLATE.model_copy(update=run | scores | changes))


def claim(store, title):
    table = claims_table(list(catalog.EXPERIMENTS.values()), store)
    (row,) = (row for row in table.rows if row[0].startswith(title))
    return dict(zip(table.header, row, strict=True))


def test_without_runs_nothing_can_be_told(store):
    table = claims_table(list(catalog.EXPERIMENTS.values()), store)
    assert [row[1:] for row in table.rows] == [["cannot be told", "not run"]] * 9


@pytest.mark.parametrize(
    ("correct", "changes", "verdict", "difference"),
    [
        (320, {}, "holds", "+5.0 ± 1.1"),
        (280, {}, "does not hold", "-5.0 ± 1.1"),
        (302, {}, "cannot be told", "+0.5 ± 0.4"),
        (320, {"marks": None}, "cannot be told", "+5.0 ± 2.9"),
        (320, {"problems_seen": 1010}, "holds", "+5.0 ± 1.1"),
        (320, {"problems_seen": 1100}, "cannot be told", "+5.0 ± 1.1"),
        (320, {"width": 256}, "cannot be told", None),
        (320, {"parser": "en_core_web_sm 3.8.0"}, "cannot be told", None),
        (320, {"config": {"training": {"epochs": 120}}}, "cannot be told", None),
    ],
)
def test_the_verdict(store, correct, changes, verdict, difference):
    add(store, "hms", 300)
    add(store, "cogsolver", correct, **changes)
    row = claim(store, BEATS_HMS)
    assert (row["Verdict"], row.get("Difference"), row["Published"]) == (verdict, difference, "+2.5")


def test_folds_that_disagree_widen_the_error(store):
    for fold, correct in enumerate((340, 300)):
        add(store, "hms", 300, f"mawps-2373/{fold}")
        add(store, "cogsolver", correct, f"mawps-2373/{fold}")
    assert claim(store, BEATS_HMS)["Difference"] == "+5.0 ± 5.0"


def test_a_fair_comparison_is_not_pooled_with_another_setup_or_size(store):
    add(store, "cogsolver-narrow", 200)
    add(store, "cogsolver-no-rule-narrow", 300)
    for fold, width, correct in ((0, 256, 200), (1, 512, 320)):
        add(store, "cogsolver", correct, f"mawps-2373/{fold}", width=width)
        add(store, "cogsolver-no-rule", 300, f"mawps-2373/{fold}", width=512)
    row = claim(store, "The commutative rule")
    assert (row["Verdict"], row["Difference"], "width 512" in row["Compared on"]) == ("holds", "+5.0 ± 1.1", True)


def test_the_gain_from_a_second_question_is_a_difference_of_differences(store):
    for variant, before, after in (("athena-base", 100, 200), ("deductreasoner-base", 100, 140)):
        add(store, variant, before, "svamp-1n/control/0", problems_seen=940)
        add(store, variant, after, "svamp-1n/0")
    row = claim(store, "ATHENA gains more")
    assert (row["Verdict"], row["Difference"]) == ("holds", "+15.0 ± 1.8")

import csv
import json
import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
import toys

from sumwise.errors import SumwiseError
from sumwise.expr import parse_infix
from sumwise.lab import models
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.public import ATHENA
from sumwise.lab.evaluation.scoring import attempt
from sumwise.lab.experiments import catalog, counts, page, probes, summary
from sumwise.lab.experiments.estimate import estimates
from sumwise.lab.experiments.planning import PlanOptions, plan
from sumwise.lab.experiments.stored import Attention, Store, Tally
from sumwise.lab.knowledge import pictures
from sumwise.lab.training import checkpoint, loop
from sumwise.lab.training.config import _PRESETS

FIXTURE = Path(__file__).parents[1] / "fixtures" / "results-1"
NUMBER = re.compile(r"\d+")
GTS_CELL = ("reproduce", "athena-table-2", "--only", "gts:svamp")


def write_csv(path, problems):
    """In the layout of ATHENA's files."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["Text", "Problem", "Question", "Numbers", "Equation", "Answer"])
        for text, equation in ((problem["text"], problem["equation"].split()) for problem in problems):
            a, b = map(int, NUMBER.findall(text))
            answer = {"+": a + b, "-": a - b, "*": a * b, "/": a / b}[equation[1]]
            question = text.partition(". ")[2]
            table.writerow([text, NUMBER.sub("[NUM]", text), question, f"{a} {b}", f"n0 {equation[1]} n1", answer])


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """SVAMP's files, with toy problems. Of the eight test rows, two are among the training rows."""
    problems = toys.problems()
    write_csv(tmp_path / "mirror" / ATHENA / "svamp" / "train.csv", problems[::3])
    write_csv(tmp_path / "mirror" / ATHENA / "svamp" / "test.csv", problems[1::10] + problems[:4:3])
    monkeypatch.setenv("SUMWISE_DATA", str(tmp_path / "mirror"))


@pytest.fixture
def reproduce(sumwise, mirror, tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "save", lambda draw, path, suffix: None)  # slow, and tested once below
    problems = toys.problems()
    config = tmp_path / "config.json"
    config.write_text(json.dumps(toys.tree_config("gts", batch_size=len(problems) // 6)))
    return lambda *flags: sumwise(*GTS_CELL, "--config", config, "--out", tmp_path / "out", *flags)


@pytest.fixture
def store(tmp_path):
    return Store(shutil.copytree(FIXTURE, tmp_path / "results"))


def test_a_cell_is_estimated_trained_scored_and_then_skipped(reproduce, tmp_path, monkeypatch):
    assert "Runs to do: 1." in reproduce("--estimate").out
    assert not (tmp_path / "out").exists()
    assert reproduce("--validation").status == 0
    assert Store(tmp_path / "out").runs["gts", "svamp", 0].test is None
    assert "on validation, not converged (published: 30.8)" in (tmp_path / "out" / "README.md").read_text()

    monkeypatch.setattr(loop.Trainer, "run", lambda *_: pytest.fail("a finished run was trained again"))
    assert reproduce().status == 0
    result = Store(tmp_path / "out").runs["gts", "svamp", 0]
    assert (result.test.rows, len(result.curve), result.steps) == (8, 2, 4)
    assert result.without_leaked.rows < 8
    shutil.rmtree(tmp_path / "out" / "runs")
    again = reproduce("--minutes", 5)
    assert "all 1 runs have finished" in again.out
    assert "finished with other settings" in again.err
    assert "holds results of the two-core preset" in reproduce("--preset", "paper").err


def test_a_stopped_run_resumes_and_a_failed_one_does_not_stop_the_rest(reproduce, tmp_path, monkeypatch):
    step, taken = loop.Trainer._step, []

    def faulty(trainer, batch):
        taken.append((trainer.state.request.config.training.seed, trainer.state.progress.step))
        if len(taken) == 3:
            raise SumwiseError("The loss became nan.")
        return step(trainer, batch)

    monkeypatch.setattr(loop.Trainer, "_step", faulty)
    first = reproduce("--seed", 3, "--seed", 4)
    assert (first.status, list(Store(tmp_path / "out").runs)) == (1, [("gts", "svamp", 4)])
    assert "Failed: gts on svamp, seed 3: The loss became nan." in first.err
    assert checkpoint.read_state(tmp_path / "out/runs/gts/svamp-seed3").progress.step == 2
    assert reproduce("--seed", 3, "--seed", 4).status == 0
    assert taken[7:] == [(3, 2), (3, 3)]
    assert [at for at, _ in Store(tmp_path / "out").runs["gts", "svamp", 3].curve] == [2, 4]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["table-9"], "no experiment called table-9"),
        (["all", "--preset", "gpu"], "no preset called 'gpu'"),
        (["athena-table-3", "--only", "gts:svamp"], "Models: athena-base, athena-no-update-base"),
        (["athena-table-5", "--only", "gts"], "trains nothing"),
        (["athena-table-3", "--minutes", "0"], "minutes: Input should be greater than 0"),
        (["athena-table-3", "--out", Path(__file__).parent], "neither empty nor a folder of results"),
    ],
)
def test_a_wrong_call_is_one_line(sumwise, arguments, message):
    done = sumwise("reproduce", *arguments)
    assert (done.status, len(done.err.splitlines())) == (2, 1)
    assert message in done.err


def test_the_core_experiments_take_ten_hours_and_share_their_runs():
    runs = plan(catalog.experiments_named(["core"]), PlanOptions("two-core"))
    minutes = {(run.variant.name, run.data): run.config["training"]["minutes"] for run in runs}
    assert len(minutes) == len(runs)
    assert 540 <= sum(minutes.values()) <= 600
    assert minutes["athena-base", "svamp"] == minutes["deductreasoner-base", "svamp"] == 90
    assert len({run.variant.architecture for run in runs if run.data == "mawps-2373/0"}) == 12
    assert all(plan([one], PlanOptions("two-core")) for one in catalog.EXPERIMENTS.values() if not one.count)


def test_the_paper_preset_runs_every_fold_and_seed_at_the_papers_size():
    runs = plan(catalog.experiments_named(["athena-table-7"]), PlanOptions("paper", only=["athena-question-*:mawps"]))
    assert len({run.key for run in runs}) == 2 * 5 * 5
    large = next(run.config for run in runs if run.variant.size == "large")
    assert (large["model"]["encoder"]["name"], large["training"]["learning_rate"]) == ("FacebookAI/roberta-large", 7e-6)
    assert (large["model"]["expansion"]["goal"], large["model"]["expansion"]["identity"]) == ("question", "literal")


@pytest.mark.parametrize("preset", ["two-core", "paper"])
def test_every_cell_of_an_architecture_has_settings_that_it_accepts(preset):
    variants = {cell.variant for one in catalog.EXPERIMENTS.values() for cell in one.cells}
    only = [
        variant.name
        for variant in variants
        if variant.architecture in models._ARCHITECTURES
        and (preset == "two-core" or (not variant.is_reduced and variant.paper_preset in (None, *_PRESETS)))
    ]
    for run in plan(catalog.experiments_named(["all"]), PlanOptions(preset, only, folds=[0], seeds=[0])):
        architecture = models.architecture(run.variant.architecture)
        settings_type = getattr(architecture, "settings_type", None) or architecture.__annotations__["settings"]
        assert settings_type.parse(run.config.get("model", {}), str(run))


def test_the_estimate_follows_the_speed_of_finished_runs(store, mirror, tmp_path):
    (run,) = plan([catalog.EXPERIMENTS["athena-table-2"]], PlanOptions("paper", ["gts:svamp"], seeds=[7]))
    assert estimates([run], Store(tmp_path / "empty"))[0].is_rough
    timed = next(iter(store.runs.values())).model_copy(update={"variant": "gts", "minutes": 2, "problems_seen": 36})
    store.add(timed)
    assert estimates([run], store) == [(80 * 18 / 18, False)]  # 80 epochs of 18 rows, at 18 rows a minute


def scored(store, *runs, **changes):
    """Stores results of `gts` on MAWPS: each a fold, a seed and a score of 100 rows."""
    model = next(iter(store.runs.values()))
    for fold, seed, correct in runs:
        own = {"variant": "gts", "data": f"mawps/{fold}", "seed": seed, "test": Tally(rows=100, correct=correct)}
        store.add(model.model_copy(update=own | changes))
    return store.runs_of("gts", ["mawps/0", "mawps/1"])


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([(0, 0, 50)], "50.0 ± 5.0"),
        ([(0, 0, 60), (1, 0, 80)], "70.0 ± 10.0"),
        ([(0, 0, 60), (1, 0, 80), (0, 1, 62), (1, 1, 82)], "71.0 ± 1.0"),
        ([(0, 0, 60), (1, 0, 80), (0, 1, 70)], "70.0 ± 5.8"),
    ],
)
def test_the_standard_error_is_over_seeds_then_runs_then_rows(store, runs, expected):
    assert str(summary.tested(scored(store, *runs))) == expected


@pytest.mark.parametrize(
    ("accuracies", "entry", "is_suspect"),
    [
        ([0.1, 0.4, 0.5, 0.6, 0.6, 0.7, 0.6, 0.71, 0.7], "60.0 ± 4.9 measured here (published: 82.6)", True),
        ([0.1, 0.4, 0.5, 0.6, 0.6, 0.7, 0.6, 0.72, 0.7], "60.0 ± 4.9 not converged (published: 82.6)", False),
        ([0.7] * 8, "60.0 ± 4.9 not converged (published: 82.6)", False),
    ],
)
def test_each_cell_is_marked(store, monkeypatch, accuracies, entry, is_suspect):
    monkeypatch.setattr(pictures, "save", lambda draw, path, suffix: None)
    scored(store, (0, 0, 60), curve=list(enumerate(accuracies, start=1)), steps=len(accuracies))
    page.write_page(store, print)
    text = (store.path / "README.md").read_text("utf-8")
    assert f"| GTS | {entry} | 71.4 published only |" in text
    assert ("Suspected bug: `gts:mawps`" in text) == is_suspect


def test_the_page_and_its_plots_come_from_stored_results_alone(store):
    page.write_page(store, print)
    text = (store.path / "README.md").read_text("utf-8")
    plots = re.findall(r"\]\((plots/.*)\)", text)
    assert {"plots/athena-figure-3.png", "plots/athena-figure-4.png"} < set(plots)
    assert any("figure-5" in plot for plot in plots)
    assert all((store.path / plot).read_bytes().startswith(b"\x89PNG") for plot in plots)
    assert "Symbol of cogsolver:mawps-2373" in text


@pytest.mark.parametrize(("answer", "verdict"), [("90 * 55 - 80 * 40", "right"), ("80 * 40", "wrong")])
def test_the_picture_of_attention_says_whether_its_answer_is_right(store, answer, verdict):
    picture = Attention(words=["area"], thoughts={"80": [1.0], answer: [1.0]})
    store.add(store.runs["athena-small", "unbiasedmwp", 0].model_copy(update={"attention": picture}))
    page.write_page(store, print)
    assert f"the {verdict} answer of athena-small:unbiasedmwp" in (store.path / "README.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "is damaged"),
        ("[]", "is damaged"),
        ('{"format_version": 2}', "newer"),
        ('{"format_version": 1}', "not valid"),
    ],
)
def test_a_result_that_cannot_be_read_is_named(sumwise, store, content, message):
    path = next(store.path.glob("stored/*/*.json"))
    path.write_text(content)
    done = sumwise("reproduce", "--report", "--out", store.path)
    assert done.status == 2
    assert message in done.err and path.name in done.err


def row(question, equation, answer, numbers=(8, 2)):
    text = f"Ada has {numbers[0]} figs and {numbers[1]} cups. {question}"
    return Row("", text, "", "", Fraction(answer), parse_infix(equation), tuple(map(Fraction, numbers)))


def test_copying_is_judged_on_the_test_problems_own_numbers():
    trained = [row("How many in all?", "n0 + n1", 12, (9, 3))]
    tests = [row("How many more?", "n0 - n1", 6), row("How many together?", "n0 + n1", 10)]
    for prediction, copied in (("n0 + n1", 1), ("n0 * n1", 0)):
        found = probes.copying(list(attempt(toys.told((prediction, 0.9)), tests)), trained)
        assert (found.wrong, found.copied) == (1, copied)


def test_thoughts_are_counted_as_in_the_paper():
    assert list(counts.expansion_sizes([row("", "n0 - n1", 6)])) == [(2 + 8 + 12, 4, 12, 3)]
    with_constants = [row("", equation, 0) for equation in ("n0 + 100", "n0 * 0.01")]
    assert [path for _, path, _, _ in counts.expansion_sizes(with_constants)] == [3, 4]


def test_table_5_on_the_public_data(public_data):
    svamp, unbiased = (list(figures.values()) for figures in counts.count_splits().values())
    assert svamp == [[3056, 0, 1000], [438], [205], [3261, 438, 357]]
    assert unbiased == [[2507, 200, 685], [45], [154], [2661, 245, 486]]

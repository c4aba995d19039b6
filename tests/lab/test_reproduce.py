import csv
import json
import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
import torch
import toys

from sumwise.errors import SumwiseError
from sumwise.expr import parse_infix
from sumwise.lab import models
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.public import ATHENA
from sumwise.lab.evaluation.lenient import lenient_marks
from sumwise.lab.evaluation.scoring import attempt
from sumwise.lab.experiments import catalog, counts, page, probes, running, summary, variants
from sumwise.lab.experiments.estimate import estimates
from sumwise.lab.experiments.planning import PlanOptions, Run, plan
from sumwise.lab.experiments.stored import Attention, Store, Tally
from sumwise.lab.knowledge import pictures
from sumwise.lab.training import checkpoint, loop
from sumwise.lab.training.config import _PRESETS
from sumwise.settings import overlay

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
    assert "| Runs | Validation | Published | Status |" in (tmp_path / "out" / "README.md").read_text()

    monkeypatch.setattr(loop.Trainer, "run", lambda *_: pytest.fail("a finished run was trained again"))
    assert (scored := reproduce()).status == 0
    assert "lenient" in scored.out
    result = Store(tmp_path / "out").runs["gts", "svamp", 0]
    assert (result.test.rows, len(result.curve), result.steps) == (8, 2, 4)
    assert result.without_leaked.rows < 8
    assert (result.marks.count("1"), len(result.marks), result.lenient.rows) == (result.test.correct, 8, 8)
    assert (result.width, result.parser, result.cpu) == (32, None, torch.cpu.get_capabilities()["cpu_name"])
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


def test_a_run_records_its_parser_and_what_became_of_its_relations(sumwise, mirror, tmp_path):
    config = toys.tree_config("cogsolver", epochs=1)
    result = running.complete(
        Run(variants.COGSOLVER, "svamp", 0, "two-core", config, False), Store(tmp_path / "out"), print
    )
    assert result.parser == "flat"
    assert 0 < result.knowledge.retention.before <= result.knowledge.retention.words


def test_compared_models_train_for_the_same_epochs_and_share_their_runs():
    runs = plan(catalog.experiments_named(["all"]), PlanOptions("two-core"))
    assert len({run.key for run in runs}) == len(runs)
    assert not any("minutes" in run.config["training"] for run in runs)
    lengths = {(run.variant.size, run.config["training"]["epochs"]) for run in runs}
    assert lengths == {("full", 120), ("narrow", 50), ("small", 20), ("base", 20)}
    assert len({run.variant.architecture for run in runs if run.data == "mawps-2373/0"}) == 12
    assert all(plan([one], PlanOptions("two-core")) for one in catalog.EXPERIMENTS.values() if not one.count)


def test_two_cores_train_the_tree_decoders_and_the_ablations_as_published():
    experiments = catalog.experiments_named(["cogsolver-accuracy", "cogsolver-ablations"])
    paper = {run.key: run.config for run in plan(experiments, PlanOptions("paper", folds=[0], seeds=[0]))}
    trees = [
        run for run in plan(experiments, PlanOptions("two-core")) if run.variant.architecture in variants.TREE_DECODERS
    ]
    assert len([run for run in trees if run.data == "mawps-2373/0"]) == 5 + 5
    for run in trees:
        longer = {} if run.variant.architecture == "cogsolver" else variants.training(epochs=120)
        assert run.config == overlay(paper[run.key], longer)
        layers = models.architecture(run.variant.architecture).settings_type.parse(run.config["model"], "").layers
        assert (layers.width, layers.dropout, run.config["training"]["optimizer"]) == (512, 0.5, "adam")


@pytest.mark.parametrize("preset", ["two-core", "paper"])
def test_table_7_and_figure_5_have_no_usage_hints(preset):
    runs = plan(catalog.experiments_named(["athena-table-7", "athena-figure-5"]), PlanOptions(preset, ["*"], [0], [0]))
    assert {run.config["model"]["expansion"]["usage_hints"] for run in runs} == {False}
    assert ("athena-base" in {run.variant.name for run in runs}) == (preset == "paper")  # shared with Table 2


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
        assert models.architecture(run.variant.architecture).settings_type.parse(run.config.get("model", {}), str(run))


def test_the_estimate_follows_the_speed_of_finished_runs(store, mirror, tmp_path):
    (run,) = plan([catalog.EXPERIMENTS["athena-table-2"]], PlanOptions("paper", ["gts:svamp"], seeds=[7]))
    assert estimates([run], Store(tmp_path / "empty"))[0].is_rough
    timed = next(iter(store.runs.values())).model_copy(update={"variant": "gts", "minutes": 2, "problems_seen": 36})
    store.add(timed)
    assert estimates([run], store)[0].is_rough  # that was another model under the same name
    store.add(timed.model_copy(update={"config": run.config}))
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


RISE = [0.1, 0.4, 0.5, 0.6, 0.6, 0.7]


@pytest.mark.parametrize(
    ("accuracies", "status"),
    [
        ([*RISE, 0.7, 0.71, 0.705], "converged"),
        ([*RISE, 0.7, 0.71, 0.72], "not converged"),
        ([*RISE, 0.7, 0.68, 0.66], "not converged"),
        ([0.7] * 8, "not converged"),
    ],
)
def test_a_run_has_converged_only_if_its_curve_is_flat(store, page_text, accuracies, status):
    run = {"curve": list(enumerate(accuracies, start=1)), "steps": len(accuracies), "width": 512}
    scored(store, (0, 0, 60), config=variants.GTS.config("paper", "mawps/0"), **run)
    assert re.search(rf"\| GTS \| MAWPS \| width 512 \|.*\| 60.0 ± 4.9 \| 82.6 \| {status} \|", page_text())
    assert ("Suspected bug: `gts:mawps`" in page_text()) == (status == "converged")
    scored(store, (0, 0, 60), **run)
    assert "Suspected bug" not in page_text()  # it is not the published model


@pytest.fixture
def page_text(store, monkeypatch):
    monkeypatch.setattr(pictures, "save", lambda draw, path, suffix: None)

    def page_text(name="README.md"):
        page.write_page(store, print)
        return (store.path / name).read_text("utf-8")

    return page_text


def test_runs_of_different_setups_are_not_pooled(store, page_text):
    scored(store, (0, 0, 60), width=256, problems_seen=100)
    scored(store, (1, 0, 80), width=512, problems_seen=900, lenient=Tally(rows=100, correct=90))
    rows = [line for line in page_text().splitlines() if line.startswith("| GTS | MAWPS |")]
    assert re.search(r"width 512 \| 900 .* 80.0 ± 4.0 \| 90.0 ± 3.0", rows[0])
    assert re.search(r"width 256 \| 100 .* 60.0 ± 4.9 \|  \|", rows[1])


def test_figures_that_are_only_published_are_on_their_own_page(store, page_text):
    scored(store, (0, 0, 60))
    assert ("82.6" in page_text(), "71.4" in page_text()) == (True, False)
    assert "| GTS | 71.4 |" in page_text("published.md").replace("|  |", "|")
    assert page_text().index("| Claim | Verdict |") < page_text().index("| Model |")


@pytest.mark.parametrize(
    ("config", "form"),
    [
        (variants.ATHENA.config("paper", "svamp"), "the paper's form"),
        (variants.ATHENA.config("two-core", "svamp"), "sumwise's form with usage hints"),
        ({"model": {"expansion": {"usage_hints": False}}}, "sumwise's form without usage hints"),
    ],
)
def test_each_cell_says_which_form_of_athena_it_used(store, page_text, config, form):
    scored(store, (0, 0, 60), variant="athena-base", config=config)
    assert f"| ATHENA, base encoder | MAWPS | {form}, width" in page_text()


def test_results_of_both_formats_open(store):
    old, narrow = store.runs["athena-small", "unbiasedmwp", 0], store.runs["cogsolver", "mawps-2373/0", 0]
    assert (old.width, narrow.width, old.reading_version, narrow.parser, old.lenient) == (256, 32, 1, None, None)
    assert store.statistics("athena-table-5")
    (new,) = Store(FIXTURE.with_name("results-2")).runs.values()
    assert (new.parser, len(new.marks), new.lenient.rows) == ("flat", new.test.rows, new.test.rows)


def test_the_page_and_its_plots_come_from_stored_results_alone(store):
    store.add(store.runs["athena-small", "unbiasedmwp", 0].model_copy(update={"variant": "athena-unhinted-small"}))
    page.write_page(store, print)
    text = (store.path / "README.md").read_text("utf-8")
    plots = re.findall(r"\]\((plots/.*)\)", text)
    assert {"plots/athena-figure-3.png", "plots/athena-figure-4.png"} < set(plots)
    assert any("figure-5" in plot for plot in plots)
    assert all((store.path / plot).read_bytes().startswith(b"\x89PNG") for plot in plots)
    assert "Symbol of cogsolver:mawps-2373" in text


@pytest.mark.parametrize(("answer", "verdict"), [("90 * 55 - 80 * 40", "right"), ("80 * 40", "wrong")])
def test_the_picture_of_attention_says_whether_its_answer_is_right(store, page_text, answer, verdict):
    picture = Attention(words=["area"], thoughts={"80": [1.0], answer: [1.0]})
    changes = {"variant": "athena-unhinted-small", "attention": picture}
    store.add(store.runs["athena-small", "unbiasedmwp", 0].model_copy(update=changes))
    assert f"the {verdict} answer of athena-unhinted-small:unbiasedmwp" in page_text()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "is damaged"),
        ("[]", "is damaged"),
        ('{"format_version": 3}', "newer"),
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


@pytest.mark.parametrize(
    ("answers", "marks"),
    [(["3", "4", "5"], [True, True, False]), (["3", "3.33", "3.3335"], [False, True, False])],
    ids=["whole answers pass within 1", "else within the last decimal"],
)
def test_the_lenient_score(answers, marks):
    outcomes = list(attempt(toys.told(("n0 / n1", 0.9)), [row("How many?", "n0", one, (10, 3)) for one in answers]))
    assert not any(outcome.right for outcome in outcomes[:2])
    assert lenient_marks(outcomes, []) == marks


def test_the_lenient_score_leaves_out_rows_that_need_an_unseen_constant():
    tests = [row("How many?", f"n0 * {constant}", 8 * constant) for constant in (12, 60)]
    assert lenient_marks(list(attempt(toys.told(("n0 * 12", 0.9)), tests)), tests[:1]) == [True]


def test_thoughts_are_counted_as_in_the_paper():
    assert list(counts.expansion_sizes([row("", "n0 - n1", 6)])) == [(2 + 8 + 12, 4, 12, 3)]
    with_constants = [row("", equation, 0) for equation in ("n0 + 100", "n0 * 0.01")]
    assert [path for _, path, _, _ in counts.expansion_sizes(with_constants)] == [3, 4]


def test_table_5_on_the_public_data(public_data):
    svamp, unbiased = (list(figures.values()) for figures in counts.count_splits().values())
    assert svamp == [[3056, 0, 1000], [438], [205], [3261, 438, 357]]
    assert unbiased == [[2507, 200, 685], [45], [154], [2661, 245, 486]]

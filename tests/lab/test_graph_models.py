"""Graph2Tree, KA-S2T and DeductReasoner as a user trains and runs them, and the forms on a pretrained encoder."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import toys
from encoders import write_encoder

import sumwise as api
from sumwise.bundle import ModelFolder
from sumwise.expr import parse_infix
from sumwise.lab import models
from sumwise.lab.data.equations.examples import TrainingRow
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.categories import read_categories
from sumwise.lab.data.sources.user_files import read_rows
from sumwise.lab.data.sources.word_pairs import CATEGORY_FILE, PAIR_FILES
from sumwise.lab.nn.encoder import USUAL_ENCODERS
from sumwise.lab.training import run
from sumwise.lab.training.config import read_config
from sumwise.lab.words.categories import Categories
from sumwise.settings import overlay

ARCHITECTURES = ["graph2tree", "ka-s2t", "deductreasoner"]
FIXTURES = Path(__file__).parents[1] / "fixtures" / "graphs-1"
TEXTS = [text.format(name="Bo", things="figs", a=24, b=6) for text, _ in toys.STORIES]
CHINESE = [("正方形的边长是{}米，面积是多少？", "{} ^ 2"), ("小明有{}个苹果和一些梨，他有几个苹果？", "{}")]


def answers(folder, texts=TEXTS):
    return [solution.answer for solution in api.load(folder).solve(texts)]


def training_rows(path):
    return [TrainingRow(row) for row in read_rows(path)]


def train(out, data, architecture, model, start_from=None, **training):
    config = {"model": model, "training": toys.QUICK_TRAINING | {"epochs": 1, "warmup_steps": 0} | training}
    run.train(run.RunOptions(out, str(data), architecture, start_from and str(start_from), config), print)
    return models.restore(ModelFolder(out))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_format_1_still_solves_and_odd_texts_get_an_answer_or_a_reason(architecture):
    odd = ["Zyx quuxes 12 blorps per 4 snarks?", "7", "3 + 4", " ".join(map(str, range(11, 31))), "3 " + "a " * 600]
    *solutions, too_long = api.load(FIXTURES / architecture).solve(TEXTS + odd)
    assert [solution.answer for solution in solutions[:4]] == ["30", "18", "144", "4"]
    assert all(solution.answer for solution in solutions)
    assert (too_long.status, "limit is" in too_long.reason) == ("refused", True)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_chinese_with_powers_and_answers_that_need_no_operation(tmp_path, monkeypatch, architecture):
    rows = [{"text": text.format(n), "equation": equation.format(n)} for text, equation in CHINESE for n in range(3, 9)]
    model = toys.SMALL_TREES
    if architecture == "deductreasoner":  # which chooses its encoder by the language
        monkeypatch.setattr(toys, "problems", lambda: rows)
        monkeypatch.setitem(USUAL_ENCODERS, "zh", str(write_encoder(tmp_path / "encoder", "bert")))
        model = {"layers": {"width": 32}}
    train(tmp_path / "out", toys.write_jsonl(tmp_path / "zh.jsonl", rows), architecture, model, mix={"zh.jsonl": 40})
    solutions = api.load(tmp_path / "out").solve([text.format(12) for text, _ in CHINESE])
    assert [solution.expression for solution in solutions] == ["12 ^ 2", "12"]


@pytest.mark.parametrize("architecture", ["gts", "graph2tree"])
def test_the_roberta_forms_learn_through_their_encoder(tmp_path, toy_file, encoder, architecture):
    small = toys.SMALL_TREES | {"encoder": {"name": str(encoder), "dropout": False}}
    settings = overlay(read_config(f"r-{architecture}-paper")["model"], small)
    before = models.architecture(architecture).create(settings, training_rows(toy_file))
    after = train(tmp_path, toy_file, architecture, settings, mix={"toys.jsonl": 16})
    assert answers(tmp_path) == ["30", "18", "144", "4"]
    first, last = (model.encoder.transformer.get_input_embeddings().weight for model in (before, after))
    assert (first - last).abs().max() > 0.01


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_papers_presets_give_models_that_train(toy_file, encoder, public_categories, architecture):
    small = {"encoder": {"name": str(encoder)}} if architecture == "deductreasoner" else {}
    settings = overlay(read_config(f"{architecture}-paper")["model"], small | {"layers": {"width": 16}})
    rows = training_rows(toy_file)[::8]
    model = models.architecture(architecture).create(settings, rows)
    loss = model([model.prepare(row) for row in rows])
    loss.backward()
    assert loss > 0
    assert all(weight.grad.isfinite().all() for weight in model.parameters() if weight.grad is not None)


@pytest.fixture
def public_categories(tmp_path, monkeypatch):
    english, chinese = tmp_path / PAIR_FILES["en"], tmp_path / CATEGORY_FILE
    for path in (english, chinese):
        path.parent.mkdir(parents=True)
    np.save(english, [["fig", "fruit", "IsA"], ["add", "take", "Antonym"]])
    chinese.write_text("水果###苹果 香蕉\n", "utf-8")
    monkeypatch.setenv("SUMWISE_DATA", str(tmp_path))


def test_the_public_categories_are_hownets_and_conceptnets_kinds(public_categories):
    assert read_categories("public").words == {"fig": ("fruit",), "苹果": ("水果",), "香蕉": ("水果",)}


def test_the_bundled_categories_cover_both_languages_and_plurals():
    categories = read_categories("bundled")
    assert categories.shared_in(["peaches", "cherries", "pens", "pens", "figs", "has"]) == [[0, 1, 4]]
    assert categories.shared_in(["苹果", "和", "梨"]) == [[0, 2]]


def test_no_list_of_categories_makes_a_graph_explode():
    categories = Categories.from_pairs((word, str(number)) for word in "ab" for number in range(1000))
    assert len(categories.shared_in("ab")) == 128


def test_a_users_categories_travel_with_the_model(tmp_path, toy_file):
    source = tmp_path / "kinds.csv"
    source.write_text("Figs,snack\r\nbags\tsnack\r\n")
    train(tmp_path / "a", toy_file, None, {"categories": str(source)}, FIXTURES / "ka-s2t")
    source.unlink()
    model = train(tmp_path / "b", toy_file, None, {}, tmp_path / "a")
    assert model.categories.words == {"bags": ("snack",), "figs": ("snack",)}
    assert model.settings.categories == "kinds.csv"


def test_deductreasoner_trains_on_with_a_new_constant_and_keeps_the_old(tmp_path):
    text = "Bo has {} cups. How many minutes?"
    data = toys.write_jsonl(tmp_path / "new.jsonl", [{"text": text.format(n), "equation": f"{n} * 60"} for n in (3, 4)])
    before = models.restore(ModelFolder(FIXTURES / "deductreasoner"))
    grown = before.grown(training_rows(data))
    assert (grown.settings.symbols.constants, torch.equal(grown.constants[:1], before.constants)) == (("1", "60"), True)
    train(tmp_path / "out", data, None, {}, FIXTURES / "deductreasoner", mix={"new.jsonl": 200}, learning_rate=0.01)
    assert answers(tmp_path / "out", [text.format(11)]) == ["660"]


def test_deductreasoner_takes_only_the_commonest_constants(encoder):
    values = [*range(101, 131), *range(101, 131), 101, 102]
    rows = [Row("", "Bo has 3 figs. How many?", "", "", equation=parse_infix(f"3 + {value}")) for value in values]
    model = models.architecture("deductreasoner").create({"encoder": {"name": str(encoder)}}, [*map(TrainingRow, rows)])
    assert model.settings.symbols.constants == ("1", "101", "102")


@pytest.mark.parametrize(
    ("architecture", "model", "cause"),
    [
        ("graph2tree", {"layers": {"width": 30}}, "layers.width: .* multiple of 4"),
        ("ka-s2t", {"layers": {"width": 24}}, "layers.width: .* multiple of 16"),
        ("ka-s2t", {"categories": "wordnet"}, "there is no file wordnet"),
        ("ka-s2t", {"categories": "empty.csv"}, "lists no categories"),
        ("ka-s2t", {"categories": "words.csv"}, "Line 2 .* needs two words"),
        ("deductreasoner", {"layers": {"width": 8}, "max_steps": 3}, "fixed by the weights .*: layers.width.$"),
        ("deductreasoner", {"loss": "gap"}, "needs symbols.beam = 1"),
    ],
)
def test_bad_settings_are_named(tmp_path, monkeypatch, toy_file, architecture, model, cause):
    monkeypatch.chdir(tmp_path)
    Path("empty.csv").write_text("fig,\n")
    Path("words.csv").write_text("fig,fruit\npear\n")
    with pytest.raises(api.SumwiseError, match=cause):
        train(tmp_path / "out", toy_file, None, model, FIXTURES / architecture)


def test_a_folder_without_its_categories_is_damaged(tmp_path):
    folder = ModelFolder(shutil.copytree(FIXTURES / "ka-s2t", tmp_path / "model"))
    manifest = folder.manifest.model_dump()
    del manifest["files"]["categories"]
    (folder.path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(api.ModelError, match="names no categories file"):
        api.load(folder.path)

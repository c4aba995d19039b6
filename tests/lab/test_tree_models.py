"""CogSolver, HMS and GTS as a user trains and runs them."""

import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import toys

import sumwise as api
from sumwise.bundle import ModelFolder
from sumwise.expr import parse_infix
from sumwise.lab import models
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources import public
from sumwise.lab.knowledge.stored import StoredKnowledge
from sumwise.lab.nn.beam import Hypothesis
from sumwise.lab.nn.words.vectors import WordSettings, starting_vectors
from sumwise.lab.training import run
from sumwise.lab.training.config import read_config
from sumwise.text import read_problem

ARCHITECTURES = ["cogsolver", "hms", "gts"]
FIXTURES = Path(__file__).parents[1] / "fixtures" / "trees-1"
TEXTS = [text.format(name="Bo", things="figs", a=24, b=6) for text, _ in toys.STORIES]
ANSWERS = ["30", "18", "144", "4"]


def answers(folder, texts=TEXTS):
    return [solution.answer for solution in api.load(folder).solve(texts)]


def train(out, data, architecture, config, **options):
    lines = []
    run.train(run.RunOptions(out, str(data), architecture, config=config, **options), lines.append)
    return "\n".join(lines)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_format_1_still_solves(architecture):
    assert answers(FIXTURES / architecture) == ANSWERS


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_odd_texts_get_an_answer_or_a_reason(architecture):
    answerable = ["Zyx quuxes 12 blorps per 4 snarks?", "bo had 24 figs but lost 6 how many are left", "7", "3 + 4"]
    refused = {"3 " + "a " * 600: "limit is 512", "3 " + "a, " * 70: "limit is 64", "No figs?": "No numbers"}
    solutions = api.load(FIXTURES / architecture).solve([*answerable, *refused])
    assert all(solution.answer for solution in solutions[: len(answerable)])
    for solution, cause in zip(solutions[len(answerable) :], refused.values(), strict=True):
        assert (solution.status, cause in solution.reason) == ("refused", True)


def test_ways_to_one_value_add_up_and_undefined_ones_come_last():
    model = models.restore(ModelFolder(FIXTURES / "gts"))
    chances = {"n0 / n1": 0.4, "n0 * n1": 0.25, "n0 + n1": 0.2, "n0 - n1": 0.15}
    beam = [Hypothesis(model.symbols.prefix(parse_infix(expr)), math.log(chance)) for expr, chance in chances.items()]
    ranked = model.rank(beam, read_problem("Of 6 and 0, what?"))
    assert ranked == [(beam[2], pytest.approx(0.35)), (beam[1], pytest.approx(0.25)), (beam[0], pytest.approx(0.4))]


def test_chinese_with_powers(tmp_path):
    stories = [("正方形的边长是{}米，面积是多少？", "{} ^ 2"), ("小明有{}个苹果，他有几个？", "{}")]
    rows = [{"text": text.format(n), "equation": equation.format(n)} for text, equation in stories for n in range(3, 9)]
    data = toys.write_jsonl(tmp_path / "zh.jsonl", rows)
    report = train(
        tmp_path / "out",
        data,
        "cogsolver",
        toys.tree_config("cogsolver", {"words": {"start": "word2vec"}}, mix={"zh.jsonl": 15}),
    )
    assert "the operators + - * / ^" in report
    assert answers(tmp_path / "out", [text.format(12) for text, _ in stories]) == ["144", "12"]


def test_a_pretrained_encoder_takes_the_place_of_the_word_vectors(tmp_path, toy_file, encoder):
    source = shutil.copytree(encoder, tmp_path / "encoder")
    config = toys.tree_config("cogsolver", {"encoder": {"name": str(source)}}, epochs=1)
    train(tmp_path / "out", toy_file, "cogsolver", config)
    shutil.rmtree(source)
    assert all(answers(tmp_path / "out"))
    model = models.restore(ModelFolder(tmp_path / "out"))
    model.encode([model.tokenizer(read_problem(text)) for text in TEXTS]).problem.sum().backward()
    assert model.encoder.transformer.get_input_embeddings().weight.grad.any()
    assert model.vectors.weight.grad is None
    tokens = model.tokenizer(read_problem("Zyx has 12 blorps and finds 4. How many?"))
    firsts = [model.pretrained_tokenizer.id_to_token(tokens.pieces[position]) for position in tokens.first_pieces]
    assert [firsts[position] for position in tokens.quantity_positions] == ["<mask>", "<mask>"]
    assert all(
        word.startswith(first.lstrip("Ġ")) for word, first in zip(tokens.words, firsts, strict=True) if word.isalpha()
    )


def test_word2vec_puts_a_new_word_near_those_that_are_used_like_it():
    torch.manual_seed(0)
    texts = np.random.default_rng(0).integers(20, size=(600, 8)) + 20 * (np.arange(600)[:, None] % 2)
    settings = WordSettings(width=16, word2vec_epochs=20)
    known = starting_vectors(texts.clip(max=38).tolist(), 39, torch.empty(0, 16), settings)
    grown = starting_vectors(texts.tolist(), 40, known, settings)
    assert torch.equal(grown[:39], known)
    distances = (known - grown[39]).norm(dim=1)
    assert distances[20:].max() < distances[:20].min()


def test_a_resumed_run_ends_as_an_unbroken_one_does(tmp_path, toy_file):
    config = toys.tree_config("cogsolver", {"layers": {"dropout": 0.3}}, epochs=3, schedule="step")
    train(tmp_path / "whole", toy_file, "cogsolver", config)
    train(tmp_path / "broken", toy_file, "cogsolver", config | {"training": config["training"] | {"epochs": 2}})
    train(tmp_path / "broken", toy_file, None, {"training": {"epochs": 3}}, resume=True)
    whole, broken = (ModelFolder(tmp_path / name).manifest.files for name in ("whole", "broken"))
    assert whole == broken


def test_training_on_grows_the_vocabulary_and_keeps_what_was_stored(tmp_path, sumwise):
    text = "Zoe waters tulips for {} hours. How many minutes?"
    rows = [{"text": text.format(n), "equation": f"{n} * 60"} for n in range(3, 9)]
    rows += [{"text": TEXTS[1].replace("24", str(n)), "equation": f"{n} - 6"} for n in range(7, 13)]
    data, out = toys.write_jsonl(tmp_path / "new.jsonl", rows), tmp_path / "out"
    config = tmp_path / "config.json"
    config.write_text(
        json.dumps({"training": {"learning_rate": 0.01, "epochs": 14, "mix": {"new.jsonl": 3}, "batch_size": 12}})
    )
    result = sumwise("train", "--from", FIXTURES / "cogsolver", "--data", data, "--out", out, "--config", config)
    assert (result.status, "the constants 60" in result.err) == (0, True)
    assert answers(out, [text.format(11), TEXTS[1]]) == ["660", "18"]

    before, after = (StoredKnowledge.read(ModelFolder(folder)) for folder in (FIXTURES / "cogsolver", out))
    old, new = before.legend.vocabulary.words, after.legend.vocabulary.words
    assert new[: len(old)] == old
    assert {"zoe", "tulips"} <= set(new) - set(old)
    moved = np.abs(after.kept.words[: len(old)] - before.kept.words).max(1)
    assert moved[old.index("friends")] < 1e-4 < moved[old.index("lost")]
    assert np.array_equal(after.history[0].words, before.history[0].words)
    assert max(after.history) == max(before.history) + 14
    assert len(after.history) <= 12
    assert sumwise("knowledge", "--model", out, "--word", "tulips", "--changes", "--history", out / "h.png").status == 0


@pytest.mark.parametrize(
    ("architecture", "config", "cause"),
    [
        ("gts", {"model": {"parsing": {"parser": "flat"}}}, "parsing"),
        ("hms", {"model": {"store": {}}}, "store: unknown key"),
        ("hms", {"model": {"symbols": {"constants": ["1/0"]}}}, "symbols.constants"),
        ("gts", toys.tree_config("gts", frozen_layers=1), "no pretrained encoder"),
        (None, {"model": {"layers": {"width": 8}, "symbols": {"beam": 1}}}, "fixed by the weights .*: layers.width.$"),
    ],
)
def test_bad_settings_are_named(tmp_path, toy_file, architecture, config, cause):
    with pytest.raises(api.SumwiseError, match=cause):
        train(tmp_path, toy_file, architecture, config, start_from=None if architecture else str(FIXTURES / "hms"))


def test_damage_is_named(tmp_path):
    folder = ModelFolder(shutil.copytree(FIXTURES / "gts", tmp_path / "model"))
    manifest = folder.manifest.model_dump()
    manifest["settings"]["layers"]["width"] += 1
    (folder.path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(api.ModelError, match="weights do not match"):
        api.load(folder.path)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_presets_are_valid(architecture):
    for preset, width in ((f"{architecture}-paper", 512), ("trees-cpu", 256)):
        settings = models.architecture(architecture).settings_type.parse(read_config(preset).get("model", {}), preset)
        assert (settings.words.width, settings.layers.width) == (128, width)


def test_the_mawps_folds_test_each_problem_once(monkeypatch):
    monkeypatch.setattr(public, "read_files", lambda *_: [Row(str(n), "", "", str(n)) for n in range(2373)])
    folds = [open_data(f"mawps-2373/{fold}") for fold in range(5)]
    tested = [row.id for fold in folds for row in fold.rows("test")]
    assert len(tested) == len(set(tested)) == 2373
    assert sorted(row.id for split in folds[2].splits for row in folds[2].rows(split)) == sorted(tested)

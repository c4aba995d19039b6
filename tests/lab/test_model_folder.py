"""Export, damage, and the stored formats that every later release must open."""

import json
import shutil
from pathlib import Path

import pytest
import torch
import toys
from encoders import write_encoder

import sumwise as api
from sumwise.bundle import BUNDLED, Calibration, ModelFolder
from sumwise.bundle import folder as bundle_folder
from sumwise.lab.data.sources.user_files import read_rows
from sumwise.lab.models.base import stored_weights
from sumwise.lab.training import checkpoint, run
from sumwise.lab.training.export import add_graphs
from sumwise.lab.training.held_out import seen_stories
from sumwise.loading import solver_for
from sumwise.settings import overlay

TEXTS = [row["text"] for row in toys.problems()]
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
FIXTURES = FORMAT_1.parent


def assert_alike(one, other):
    assert [solution.answer for solution in one] == [solution.answer for solution in other]
    assert [s.confidence for s in one] == pytest.approx([s.confidence for s in other], abs=0.03)


def test_an_exported_folder_stands_alone_and_loads_back_into_torch(trained, tmp_path, sumwise, new_toy_file):
    out = tmp_path / "small"
    (out / ".sumwise-0.partial").mkdir(parents=True)
    (out / ".sumwise-0.partial" / "left-by-a-kill.tmp").touch()
    assert sumwise("export", "--model", trained, "--out", out, "--calibrate", new_toy_file).status == 0
    exported = ModelFolder(out.rename(tmp_path / "moved"))
    assert not exported.has("weights") and not exported.has("stories")
    assert exported.manifest.calibration.threshold is not None
    assert {path.suffix for path in exported.path.iterdir()} == {".json", ".onnx", ".safetensors"}
    assert not any(b"site-packages" in path.read_bytes() for path in exported.path.iterdir())

    original = ModelFolder(trained)
    exported.recalibrate(original.manifest.calibration)
    expected = solver_for(original, through_torch=True).solve(TEXTS)
    assert_alike(solver_for(exported).solve(TEXTS), expected)
    assert_alike(solver_for(exported, through_torch=True).solve(TEXTS), expected)
    torch.testing.assert_close(stored_weights(exported), stored_weights(original), atol=0.03, rtol=0)


def test_a_variant_on_another_encoder_exports(train, tmp_path):
    model = {
        "encoder": {"name": str(write_encoder(tmp_path / "encoder", "modernbert"))},
        "expansion": {"reasoning": "none", "goal": "question", "constants": [1]},
    }
    train(tmp_path / "out", model=model, training={"epochs": 15})
    in_torch = api.load(tmp_path / "out").solve(TEXTS)
    add_graphs(ModelFolder(tmp_path / "out"))
    # This short run leaves ties, which rounding may break either way.
    for solution, expected in zip(api.load(tmp_path / "out").solve(TEXTS), in_torch, strict=True):
        chances = {prediction.answer: prediction.confidence for prediction in (expected, *expected.alternatives)}
        assert solution.confidence == pytest.approx(chances[solution.answer], abs=0.03)


def test_export_does_not_overwrite(trained, sumwise):
    assert "not an empty folder" in sumwise("export", "--model", trained, "--out", trained).err


def edit_manifest(**changes):
    def edit(folder):
        manifest = folder / "manifest.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))

    return edit


def edit_expansion(**changes):
    stored = json.loads((FORMAT_1 / "run" / "manifest.json").read_text())["settings"]
    return edit_manifest(settings=overlay(stored, {"expansion": changes}))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "no model folder"),
        (lambda folder: (folder / "manifest.json").unlink(), "has no manifest.json"),
        (lambda folder: (folder / "manifest.json").write_text('{"format'), "cannot be read"),
        (lambda folder: next(folder.glob("merge-*")).unlink(), r"merge-\w+.onnx is missing"),
        (lambda folder: next(folder.glob("quantized-*")).write_bytes(b"\0" * 99), "cut short or altered"),
        (lambda folder: next(folder.glob("tokenizer-*")).write_text("{}"), "cut short or altered"),
        (edit_manifest(format_version=99), "Upgrade sumwise"),
        (edit_manifest(format_version=2), "damaged.*reading_version"),
        (edit_manifest(format_version=2, reading_version=99), "version 99 of the text reading.*Upgrade sumwise"),
        (edit_manifest(settings={}), "damaged"),
        (edit_manifest(settings={"expansion": {"constants": [1, 2, 3]}}), "damaged"),
        (edit_expansion(usage_hints=True), "graphs do not match"),
        (edit_manifest(files={"tokenizer": {"name": "../secret", "sha256": ""}}), "damaged"),
    ],
)
def test_damage_is_named(tmp_path, sumwise, damage, cause):
    folder = shutil.copytree(FORMAT_1 / "run", tmp_path / "model")
    damage(folder)
    with pytest.raises(api.ModelError, match=cause):
        api.load(folder)
    result = sumwise("solve", TEXTS[0], "--model", folder, "--json")
    assert (result.status, result.out, result.err[:6]) == (2, "", "Error:")


@pytest.mark.parametrize("through_torch", [False, True])
def test_format_1_still_solves(through_torch):
    solver = solver_for(ModelFolder(FORMAT_1 / "run"), through_torch=through_torch)
    texts = [text.format(name="Bo", things="figs", a=24, b=6) for text, _ in toys.STORIES]
    assert [solution.answer for solution in solver.solve(texts)] == ["30", "18", "144", "4"]


@pytest.mark.parametrize(
    "path",
    [*sorted(manifest.parent for manifest in FIXTURES.glob("*-1/*/manifest.json")), *BUNDLED.values()],
    ids=lambda path: path.name,
)
def test_a_folder_of_format_1_opens_as_reading_1_and_is_not_rewritten(path):
    before = (path / "manifest.json").read_bytes()
    manifest = ModelFolder(path).manifest
    assert (manifest.format_version, manifest.reading_version) == (2, json.loads(before).get("reading_version", 1))
    assert (path / "manifest.json").read_bytes() == before


def test_format_2_still_solves(tmp_path):
    """Its fixture is a manifest for the files of format 1, and a list of the stories that they were trained on."""
    folder = shutil.copytree(FORMAT_1 / "run", tmp_path / "model")
    shutil.copytree(FIXTURES / "format-2", folder, dirs_exist_ok=True)
    assert api.load(folder).solve(TEXTS) == api.load(FORMAT_1 / "run").solve(TEXTS)
    assert seen_stories(ModelFolder(folder)).unseen(read_rows(FORMAT_1 / "toys.jsonl")) == []


def test_only_a_new_run_takes_up_a_newer_reading(train, tmp_path, monkeypatch):
    for module in (bundle_folder, run):
        monkeypatch.setattr(module, "READING_VERSION", 7)
    old = shutil.copytree(FORMAT_1 / "run", tmp_path / "old")
    ModelFolder(old).recalibrate(Calibration())
    assert ModelFolder(old).manifest.reading_version == 1
    train(tmp_path / "from", start_from=str(old), time_limit=0)
    train(old, resume=True, data=str(FORMAT_1 / "toys.jsonl"), config={"training": {"epochs": 41}})
    readings = [ModelFolder(tmp_path / name).manifest.reading_version for name in ("old", "from")]
    assert readings == [1, 7]


def test_a_loaded_model_outlives_its_folder(tmp_path):
    solver = api.load(shutil.copytree(FORMAT_1 / "run", tmp_path / "model"))
    shutil.rmtree(tmp_path / "model")
    assert solver.solve(TEXTS) == api.load(FORMAT_1 / "run").solve(TEXTS)


def test_format_1_still_resumes(train, tmp_path):
    out = shutil.copytree(FORMAT_1 / "run", tmp_path / "run")
    report = train(out, resume=True, data=str(FORMAT_1 / "toys.jsonl"), config={"training": {"epochs": 41}})
    assert "Epoch 41: validation accuracy 100.0%" in report
    assert "Epoch 40" not in report


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / checkpoint.CHECKPOINT).write_bytes((FORMAT_1 / "run" / checkpoint.CHECKPOINT).read_bytes()[:-9])
    with pytest.raises(api.SumwiseError, match="is damaged"):
        checkpoint.read_state(tmp_path)

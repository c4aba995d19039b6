import json
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest
import torch
import toys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.summary.writer.record_writer import RecordWriter

from sumwise.bundle import ModelFolder
from sumwise.errors import SumwiseError
from sumwise.lab.data.equations import examples
from sumwise.lab.models.base import stored_weights
from sumwise.lab.nn import encoder as pretrained
from sumwise.lab.training import checkpoint, loop
from sumwise.lab.training.config import TrainingSettings, read_config
from sumwise.lab.training.schedule import Schedule
from sumwise.settings import overlay

AVERAGED = {"epochs": 3, "average_epochs": 2}
on_the_cpu = pytest.mark.skipif(torch.accelerator.is_available(), reason="a GPU adds up gradients in no fixed order")


def assert_same_run(one, other):
    torch.testing.assert_close(checkpoint.read_tensors(one), checkpoint.read_tensors(other), rtol=0, atol=0)
    torch.testing.assert_close(*(stored_weights(ModelFolder(out)) for out in (one, other)), rtol=0, atol=0)


@on_the_cpu
def test_resuming_after_a_time_limit_is_exact(train, tmp_path):
    train(tmp_path / "whole", training=AVERAGED)
    assert "add --resume" in train(tmp_path / "parts", training=AVERAGED, time_limit=0)
    assert checkpoint.read_state(tmp_path / "parts").progress.step == 1
    train(tmp_path / "parts", resume=True, data=None, config={})
    assert_same_run(tmp_path / "whole", tmp_path / "parts")


def test_a_budget_in_minutes_ends_the_run_and_can_be_raised(train, tmp_path):
    assert "add --resume" not in train(tmp_path, training={"minutes": 1e-9})
    train(tmp_path, resume=True, data=None, config={})
    assert checkpoint.read_state(tmp_path).progress.step == 1
    train(tmp_path, resume=True, data=None, config={"training": {"minutes": 60, "epochs": 1}})
    assert checkpoint.read_state(tmp_path).progress.step > 1


def test_the_rate_falls_with_the_steps_or_the_minutes_whichever_run_out_first():
    schedule = Schedule(TrainingSettings(epochs=1, batch_size=1, minutes=1, warmup_steps=0), {"a": range(10)}, [1] * 10)
    assert [schedule.rate_factor(5, seconds) for seconds in (6, 45)] == [0.5, 0.25]


@on_the_cpu
def test_resuming_after_a_kill_is_exact(train, tmp_path, toy_file, toy_config):
    training = {"epochs": 6, "average_epochs": 5, "checkpoint_minutes": 0}
    config, out = tmp_path / "config.json", tmp_path / "killed"
    config.write_text(json.dumps(toy_config | {"training": toy_config["training"] | training}))
    script = "import torch; torch.set_num_threads(1); from sumwise.cli import main; main()"
    command = [sys.executable, "-c", script, "train", "--data", toy_file, "--out", out, "--config", config]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not ((state := checkpoint.read_state(out)) and state.progress.step > 15):
            time.sleep(0.01)
        process.kill()
    assert checkpoint.read_state(out).progress.step > 15
    train(out, resume=True, data=None, config={})
    train(tmp_path / "whole", training=training)
    assert_same_run(tmp_path / "whole", out)


def test_a_failed_write_leaves_the_last_checkpoint_and_model(train, tmp_path, monkeypatch):
    def fill_disk(tensors, path, metadata):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    train(tmp_path, time_limit=0)
    monkeypatch.setattr(checkpoint, "save_file", fill_disk)
    with pytest.raises(OSError, match="No space"):
        train(tmp_path, resume=True)
    assert checkpoint.read_state(tmp_path).progress.step == 1
    assert stored_weights(ModelFolder(tmp_path))


def test_a_log_that_meets_a_full_disk_stops_the_run_without_a_traceback(train, tmp_path, monkeypatch):
    def fill_disk(writer, record):
        if b"train/loss" in record:
            raise OSError(28, "No space left on device")

    train(tmp_path, time_limit=0)
    with monkeypatch.context() as full:
        full.setattr(RecordWriter, "write", fill_disk)
        full.setattr(threading, "excepthook", (printed := []).append)
        with pytest.raises(OSError, match="No space"):
            train(tmp_path, resume=True)
    assert printed == []
    assert "add --resume" not in train(tmp_path, resume=True)


@pytest.mark.parametrize("architecture", ["athena", "deductreasoner", "cogsolver", "math-en"])
def test_each_row_is_read_and_aligned_once(train, tmp_path, monkeypatch, encoder, architecture):
    calls = Counter()
    for name in ("read_problem", "_aligned"):
        step = getattr(examples, name)
        monkeypatch.setattr(examples, name, lambda *given, name=name, step=step: calls.update([name]) or step(*given))
    config = {
        "cogsolver": toys.tree_config("cogsolver"),
        "math-en": {"model": toys.SMALL_TREES},
    }.get(architecture, {"model": {"encoder": {"name": str(encoder)}}})
    assert "54 of 54 training rows" in train(tmp_path, architecture=architecture, config=config, time_limit=0)
    assert calls == {"read_problem": 54, "_aligned": 54}


def test_the_seed_matters(train, tmp_path):
    for seed in (1, 2):
        train(tmp_path / str(seed), training={"epochs": 1, "seed": seed})
    assert len({ModelFolder(tmp_path / seed).manifest.files["weights"].sha256 for seed in "12"}) == 2


@pytest.mark.parametrize(("accuracies", "chosen"), [([0.2, 0.6, 0.4, 0.5], 1), ([0.2, 0.6, 0.4, 0.7], 3)])
def test_validation_chooses_among_the_epochs_and_their_mean(train, tmp_path, monkeypatch, accuracies, chosen):
    seen, validate = [], loop.validate

    def rigged(model, rows):
        seen.append(model.projection.weight.detach().clone())
        scores, calibration = validate(model, rows)
        return scores | {"mean_accuracy": accuracies[len(seen) - 1]}, calibration

    monkeypatch.setattr(loop, "validate", rigged)
    train(tmp_path, training=AVERAGED)
    torch.testing.assert_close(seen[3], (seen[1] + seen[2]) / 2)
    assert torch.equal(stored_weights(ModelFolder(tmp_path))["projection.weight"], seen[chosen])


def test_logs_for_tensorboard(trained):
    logs = EventAccumulator(str(trained / "logs")).Reload()
    losses = [event.value for event in logs.Scalars("train/loss")]
    assert losses[-1] < losses[0] / 5
    assert len(logs.Scalars("validation/mean")) == 30


def test_reports_the_rows_it_cannot_use(train, tmp_path):
    bad = [{"id": "=odd", "text": "3 figs and 4", "equation": "3 + 4", "answer": 9}, {"text": "3 figs"}]
    data = toys.write_jsonl(tmp_path / "a.jsonl", toys.problems()[:5] + bad)
    report = train(tmp_path / "out", data=str(data), training={"epochs": 1})
    assert "5 of 7 training rows are usable" in report
    assert "1 skipped because the equation does not give the answer (rows =odd)" in report
    assert "row 7,there is no equation" in (tmp_path / "out" / "unusable.csv").read_text()


def test_training_goes_on_from_a_model_and_inherits_its_history(train, trained, tmp_path):
    changes = {"expansion": {"constants": [60]}}
    report = train(tmp_path, start_from=str(trained), model=changes, training={"learning_rate": 1e-6}, time_limit=0)
    assert "validation accuracy 100.0%" in report
    manifest = ModelFolder(tmp_path).manifest
    assert [record.data for record in manifest.training] == ["toys.jsonl"] * 2
    assert manifest.calibration == ModelFolder(trained).manifest.calibration


def test_training_on_keeps_the_starting_weights_if_they_validate_best(train, trained, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_ENOUGH_VALIDATION_ROWS", 1)
    report = train(tmp_path, start_from=str(trained), training={"learning_rate": 3.0}, time_limit=0)
    assert "has not beaten the starting weights" in report
    assert ModelFolder(tmp_path).manifest.files["weights"] == ModelFolder(trained).manifest.files["weights"]


def test_more_epochs_move_the_averaged_stretch(train, tmp_path):
    train(tmp_path, training=AVERAGED)
    assert "Mean of 2 epochs" in train(tmp_path, resume=True, training={"epochs": 6})


def test_frozen_layers_do_not_move(train, trained, tmp_path):
    train(tmp_path, start_from=str(trained), training={"frozen_layers": 1}, time_limit=0)
    before, after = (stored_weights(ModelFolder(folder)) for folder in (trained, tmp_path))
    moved = " ".join(name for name in before if not torch.equal(before[name], after[name]))
    assert ("embeddings" in moved, "layer.0" in moved, "layer.1" in moved) == (False, False, True)


@on_the_cpu
@pytest.mark.parametrize(
    ("has_instructions", "is_wide", "is_allowed"),
    [(True, True, True), (False, True, True), (True, False, True), (True, True, False)],
)
def test_bfloat16_is_for_training_steps_where_it_pays(
    train, tmp_path, monkeypatch, has_instructions, is_wide, is_allowed
):
    capabilities = {**torch.cpu.get_capabilities(), "avx512_bf16": has_instructions, "amx_bf16": False}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    if is_wide:
        monkeypatch.setattr(pretrained, "_BFLOAT16_WIDTH", 1)
    learns_in_bfloat16 = set()

    def watch(module, inputs, output):
        if isinstance(module, torch.nn.Linear) and output.dtype == torch.bfloat16:
            learns_in_bfloat16.add(output.requires_grad)  # validation has no gradients

    with torch.nn.modules.module.register_module_forward_hook(watch):
        train(tmp_path, training={"epochs": 1, "bfloat16": is_allowed})
    is_used, folder = has_instructions and is_wide and is_allowed, ModelFolder(tmp_path)
    assert learns_in_bfloat16 == ({True} if is_used else set())
    assert ("bfloat16" in folder.manifest.training[-1].hardware) == is_used
    assert torch.bfloat16 not in {weight.dtype for weight in stored_weights(folder).values()}


@on_the_cpu
def test_a_run_in_bfloat16_resumes_exactly(train, tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained.PretrainedEncoder, "is_faster_in_bfloat16", True)
    assert "bfloat16" in train(tmp_path / "whole", training={"epochs": 2})
    train(tmp_path / "parts", training={"epochs": 2}, time_limit=0)
    train(tmp_path / "parts", resume=True, training={"epochs": 2})
    assert_same_run(tmp_path / "whole", tmp_path / "parts")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"training": {"epoch": 3}}, "training.epoch: unknown key"),
        ({"model": {"layers": {"widht": 3}}}, "layers.widht: unknown key"),
        ({"training": {"mix": {"other": 2}}}, "the data lacks: other"),
        ({"architecture": "oracle"}, "Choose from: athena"),
        ({"data": "nowhere"}, "neither a file nor a known data set"),
        ({"data": None, "resume": True}, "no checkpoint to resume"),
    ],
)
def test_wrong_options_are_refused_before_anything_is_written(train, tmp_path, options, cause):
    with pytest.raises(SumwiseError, match=cause):
        train(tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_run_is_never_overwritten_or_resumed_as_something_else(train, tmp_path):
    out, other = tmp_path / "out", toys.write_jsonl(tmp_path / "a.jsonl", toys.problems()[:30])
    train(out, time_limit=0)
    for options, cause in [
        ({}, "Add --resume"),
        ({"resume": True, "training": {"seed": 5}}, "keeps its settings"),
        ({"resume": True, "data": str(other)}, "data has changed"),
    ]:
        with pytest.raises(SumwiseError, match=cause):
            train(out, **options)
    with pytest.raises(SumwiseError, match=r"fixed by the weights.*layers\.heads"):
        train(tmp_path / "next", start_from=str(out), model={"layers": {"heads": 4}})


def test_step_decay_stops_when_averaging_starts():
    settings = TrainingSettings(epochs=100, schedule="step", warmup_steps=0, average_epochs=30)
    schedule = Schedule(settings, {"a": [0]}, [1])
    assert [schedule.rate_factor(epoch) for epoch in (0, 19, 20, 60, 99)] == pytest.approx([1, 1, 0.7, 0.343, 0.343])


def test_a_mix_gives_every_row_its_turn():
    schedule = Schedule(TrainingSettings(mix={"a": 0.25, "b": 1.5}), {"a": range(8), "b": [8, 9]}, [1] * 10)
    seen = Counter(instance for epoch in range(4) for batch in schedule.batches(epoch) for instance in batch)
    assert seen == dict.fromkeys(range(8), 1) | {8: 6, 9: 6}


def test_a_config_may_build_on_a_preset(tmp_path):
    config = tmp_path / "config.toml"
    config.write_text('base = "athena-paper-zh"\n[training]\nepochs = 7\n')
    encoder = {"name": "hfl/chinese-roberta-wwm-ext", "lowercase": True}
    changes = {"model": {"encoder": encoder}, "training": {"epochs": 7}}
    assert read_config(str(config)) == overlay(read_config("athena-paper"), changes)
    config.write_text('base = ["english"]')
    with pytest.raises(SumwiseError, match=r"base of the config .* is not a preset"):
        read_config(str(config))


def test_the_command_takes_flags_over_the_config(sumwise, train, tmp_path, toy_file, encoder):
    config = tmp_path / "config.toml"
    config.write_text("[training]\nepochs = 7\nbatch_size = 30\n", encoding="utf-8-sig")
    arguments = ["--data", toy_file, "--out", tmp_path / "out", "--encoder", encoder, "--config", config]
    assert sumwise("train", "--arch", "athena", *arguments, "--epochs", 1, "--time-limit", "2h").status == 0
    assert sumwise("train", "--out", tmp_path / "out", "--resume", "--epochs", 2).status == 0
    assert checkpoint.read_state(tmp_path / "out").progress.step == 4
    assert "--time-limit takes" in sumwise("train", *arguments, "--time-limit", "soon").err

"""An exported model's confidence rests on problems that had no part in making it."""

import shutil
from dataclasses import replace

import pytest
import toys
from processes import MODEL

import sumwise as api
from sumwise.bundle import BUNDLED, ModelFolder
from sumwise.errors import SumwiseError
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.sources import own
from sumwise.lab.training.held_out import calibration_rows


def rows_for(folder, *files):
    return calibration_rows(ModelFolder(folder), [open_data(str(file)) for file in files], print)


def test_without_new_problems_a_copy_claims_nothing(tmp_path, sumwise, monkeypatch):
    monkeypatch.setattr("sumwise.bundle.folder.READING_VERSION", 7)  # it keeps its own reading too
    monkeypatch.setattr(own, "_find", lambda name: pytest.fail("an install has no written problems"))
    original = ModelFolder(shutil.copytree(MODEL, tmp_path / "run"))
    original.recalibrate(original.manifest.calibration.model_copy(update={"threshold": 0.5}))
    done = sumwise("export", "--model", original.path, "--out", tmp_path / "copy")
    assert (done.status, "--calibrate" in done.err) == (0, True)
    solutions = api.load(tmp_path / "copy").solve([row["text"] for row in toys.problems()])
    assert {solution.status for solution in solutions} == {"unsure"}
    assert max(solution.confidence for solution in solutions) <= 0.5
    assert ModelFolder(tmp_path / "copy").manifest.reading_version == 1


def test_the_runs_own_rows_are_refused_under_any_name(trained, toy_file, tmp_path, sumwise):
    renamed = shutil.copy(toy_file, tmp_path / "held-out.jsonl")
    done = sumwise("export", "--model", trained, "--out", tmp_path / "copy", "--calibrate", renamed)
    assert (done.status, "60 of the 60 rows are left out" in done.err) == (2, True)
    assert not (tmp_path / "copy").exists()


def test_seen_rows_and_repeats_are_left_out(trained, toy_file, new_toy_file, tmp_path):
    mixed = tmp_path / "mixed.jsonl"
    mixed.write_text(toy_file.read_text() + new_toy_file.read_text())
    new = [row.text for row in open_data(str(new_toy_file)).rows("all")]
    assert [row.text for row in rows_for(trained, mixed, new_toy_file)] == new


def test_one_problem_with_other_numbers_counts_once(trained, tmp_path):
    rows = [{"text": f"Zoe has {count} hens and buys 2. How many now?", "answer": count + 2} for count in range(50)]
    with pytest.raises(SumwiseError, match=r"needs 20 new rows with answers, and hens\.jsonl has 1\."):
        rows_for(trained, toys.write_jsonl(tmp_path / "hens.jsonl", rows))


def test_a_model_remembers_the_stories_of_the_one_that_it_started_from(
    train, trained, toy_file, new_toy_file, tmp_path
):
    train(tmp_path / "next", data=str(new_toy_file), start_from=str(trained), time_limit=0)
    with pytest.raises(SumwiseError, match="has 0"):
        rows_for(tmp_path / "next", shutil.copy(toy_file, tmp_path / "held-out.jsonl"))


def test_a_folder_without_hashes_goes_by_its_records():
    folder = ModelFolder(BUNDLED["en"])
    words = [f"{one}{other}" for one in "abcdefghijklmnopqrst" for other in "abcdefghijklmnopqrst"]
    rows = [Row(word, f"{word} has 2 figs.", "gsm8k", word, answer=2) for word in words]
    chose_the_weights = folder.manifest.training[-1].settings["validation_rows"]
    assert len(calibration_rows(folder, [DataSet("suite", {"validation": lambda: rows})], print)) == (
        len(rows) - chose_the_weights
    )
    unrelated = [replace(row, source="mine.csv") for row in rows[:30]]
    assert calibration_rows(folder, [DataSet("both", {"all": lambda: rows[30:] + unrelated})], print) == unrelated

"""What keeps the lab apart from an install that only solves."""

import subprocess
import sys

import pytest
import toys
from processes import LOST, MODEL

from sumwise.errors import SumwiseError
from sumwise.lab.data.sources import own


def run_command(*arguments, blocked):
    """With the `blocked` modules impossible to import."""
    script = f"""if True:
        import sys

        class Blocker:
            def find_spec(name, *_):
                if name in {blocked}:
                    raise ModuleNotFoundError(name=name)

        sys.meta_path.insert(0, Blocker)
        from sumwise.cli import main
        main()
    """
    return subprocess.run([sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True)


def test_a_solve_loads_neither_the_lab_nor_its_libraries():
    done = run_command("solve", LOST, "--model", MODEL, "--json", blocked=["sumwise.lab", "scipy", "pooch"])
    assert (done.returncode, done.stderr, '"answer": "18"' in done.stdout) == (0, "", True)


def test_models_are_compared_and_data_inspected_without_the_train_extra(tmp_path):
    data, extra = toys.write_jsonl(tmp_path / "a.jsonl", toys.problems()[:3]), ["torch", "transformers", "matplotlib"]
    assert (
        "p = 1," in run_command("evaluate", "--data", data, "--model", MODEL, "--against", MODEL, blocked=extra).stdout
    )
    assert "3 rows" in run_command("data", "inspect", data, blocked=extra).stdout


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Outside any clone."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setattr(own, "_IN_A_CLONE", tmp_path / "site-packages" / "datasets")
    monkeypatch.setenv("SUMWISE_DATA", str(tmp_path / "mirror" / "data"))


def test_the_written_problems_are_found_in_the_clone_that_sumwise_runs_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUMWISE_DATA", str(tmp_path / "data"))
    assert (own._find("written").parents[1] / "pyproject.toml").is_file()


@pytest.mark.parametrize("place", ["here", "mirror/data", "mirror"])
def test_an_install_finds_them_in_the_working_folder_or_with_the_data(installed, tmp_path, place):
    (tmp_path / place / "datasets" / "written").mkdir(parents=True)
    toys.write_jsonl(
        tmp_path / place / "datasets" / "written" / "figs.jsonl",
        [{"story": 1, "text": LOST, "answer": "18", "equation": "24 - 6"}],
    )
    assert [row.text for row in own.WRITTEN.rows("all")] == [LOST]


def test_an_install_without_them_says_how_to_get_them(installed, tmp_path):
    with pytest.raises(SumwiseError, match="copy a clone's datasets folder to") as error:
        own.UNANSWERABLE.rows("train")
    assert str(tmp_path / "mirror" / "data" / "datasets") in str(error.value)

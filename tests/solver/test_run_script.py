"""run.py in a clone of its own, with stand-ins for venv and pip."""

import hashlib
import runpy
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    script = runpy.run_path(str(tmp_path / "run.py"))
    clone = SimpleNamespace(root=tmp_path, run=script["main"], venv_status=0, pip_status=0, installs=[])

    def call(command, **_):
        if command[2] != "venv":
            return 0
        python = command[3] / script["PYTHON"]
        python.parent.mkdir(parents=True, exist_ok=True)
        python.touch()
        return clone.venv_status

    def pip(command, **_):
        clone.installs.append((command[0].parents[1].name, command[-1]))
        return SimpleNamespace(returncode=clone.pip_status, stdout=b"")

    monkeypatch.setattr(subprocess, "call", call)
    monkeypatch.setattr(subprocess, "run", pip)
    return clone


def existing_venv(clone, name=".venv", **files):
    (venv := clone.root / name).mkdir()
    for file, content in (files | {"pyvenv.cfg": "theirs"}).items():
        (venv / file).write_text(content)
    return venv


def test_a_users_venv_is_neither_installed_into_nor_deleted(clone, capsys):
    theirs = existing_venv(clone)
    clone.venv_status = 1
    with pytest.raises(SystemExit, match="Could not create"):
        clone.run(["setup"])
    clone.venv_status = 0
    assert clone.run(["setup"]) == clone.run(["setup"]) == 0
    assert [path.read_text() for path in theirs.iterdir()] == ["theirs"]
    assert clone.installs == [(".venv-sumwise", ".[dev]")]
    assert "leaves it alone" in capsys.readouterr().err


def test_with_both_places_taken_it_stops(clone):
    existing_venv(clone, installed="by hand")
    (clone.root / ".venv-sumwise").symlink_to("an unplugged disk")
    with pytest.raises(SystemExit, match="leaves them alone"):
        clone.run(["setup"])


def test_the_first_releases_venv_is_still_its_own_and_survives_a_failure(clone):
    venv = existing_venv(clone, installed=hashlib.sha256(b"earlier dependencies").hexdigest())
    clone.venv_status = 1
    with pytest.raises(SystemExit):
        clone.run(["setup"])
    clone.venv_status = 0
    clone.run(["setup"])
    assert (clone.installs, (venv / "pyvenv.cfg").exists()) == ([(".venv", ".[dev]")], True)


def test_an_installation_that_was_cut_short_is_taken_up_again(clone):
    clone.pip_status = 1
    with pytest.raises(SystemExit, match="installation failed"):
        clone.run(["setup"])
    clone.pip_status = 0
    clone.run(["setup"])
    assert clone.installs == [(".venv", ".[dev]")] * 2


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("", ".[dev]"),
        ("-k page", ".[dev]"),
        ("tests/solver tests/lab", ".[dev]"),
        ("-k page tests/solver", ".[test]"),
    ],
)
def test_the_solvers_tests_need_only_the_light_extra(clone, arguments, extra):
    for half in ("solver", "lab"):
        (clone.root / "tests" / half).mkdir(parents=True)
    clone.run(["test", *arguments.split()])
    assert clone.installs == [(".venv", extra)]

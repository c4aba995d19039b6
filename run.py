#!/usr/bin/env python3
"""Run sumwise from a clone, with nothing but Python 3.11+. What a command needs is installed into .venv first.

python3 run.py solve 'A problem'    any sumwise command
python3 run.py test                 the tests; further arguments go to pytest
python3 run.py test tests/solver    the solver's tests alone, which need no torch
python3 run.py setup                only install, development tools included
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from itertools import filterfalse
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# The second is for a clone whose .venv belongs to someone else.
VENVS = [ROOT / ".venv", ROOT / ".venv-sumwise"]
PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"
# Marks an environment as this script's, from before anything is installed.
UNFINISHED = "begun-by-run.py"
# What installing each one provides.
EXTRAS = {"": [""], "[test]": ["", "[test]"], "[train]": ["", "[train]"], "[dev]": ["", "[test]", "[train]", "[dev]"]}
EXTRA_FOR = {"test": "[dev]", "setup": "[dev]"} | dict.fromkeys(
    ["train", "export", "knowledge", "reproduce"], "[train]"
)
IN_PARALLEL = ["--numprocesses=2", "--dist=loadgroup"]


def is_ours(venv: Path) -> bool:
    stamp = venv / "installed"
    return (venv / UNFINISHED).exists() or (stamp.is_file() and bool(re.fullmatch(b"[0-9a-f]{64}", stamp.read_bytes())))


def choose_venv() -> Path:
    usable = [*filter(is_ours, VENVS), *filterfalse(os.path.lexists, VENVS)]
    if not usable:
        sys.exit(f"run.py made neither {VENVS[0]} nor {VENVS[1]}, so it leaves them alone. Move one of them away.")
    return usable[0]


def create(venv: Path) -> None:
    is_new = not venv.exists()
    venv.mkdir(exist_ok=True)
    (venv / UNFINISHED).touch()
    if subprocess.call([sys.executable, "-m", "venv", venv], stdout=sys.stderr):
        if is_new:
            shutil.rmtree(venv, ignore_errors=True)
        sys.exit("Could not create a virtual environment. On Debian and Ubuntu: apt install python3-venv")


def install(venv: Path, extra: str) -> None:
    """Pip runs again only when the dependencies or the clone's place have changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    python, stamp = venv / PYTHON, venv / f"installed{extra}"
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    if venv != VENVS[0] and os.path.lexists(VENVS[0]):
        print(f"run.py did not make {VENVS[0]}, so it leaves it alone.", file=sys.stderr)
    print(f"Installing sumwise{extra} into {venv}. This needs the network, once.", file=sys.stderr)
    if not python.exists() or (venv / UNFINISHED).exists():
        create(venv)
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extra}"]
    result = subprocess.run(pip, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if result.returncode:
        sys.exit(f"{result.stdout.decode(errors='replace')}\nThe installation failed; pip's output is above.")
    for covered in EXTRAS[extra]:
        (venv / f"installed{covered}").write_text(wanted)
    (venv / UNFINISHED).unlink(missing_ok=True)


def extra_for(command: str, arguments: list[str]) -> str:
    if command == "test":
        paths = [ROOT / argument.partition("::")[0] for argument in arguments[1:] if argument]
        tests = [path.resolve() for path in paths if os.path.exists(path)]  # noqa: PTH110 (any text may be here)
        if tests and all(path.is_relative_to(ROOT / "tests" / "solver") for path in tests):
            return "[test]"
    reads_parquet = command == "data" and {"english", "gsm8k-steps"} & set(arguments)
    return "[train]" if reads_parquet or "--torch" in arguments else EXTRA_FOR.get(command, "")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sumwise needs Python 3.11 or newer.")
    command = arguments[0] if arguments else ""
    venv = choose_venv()
    install(venv, extra_for(command, arguments))
    python = venv / PYTHON
    if command == "setup":
        return 0
    if command == "test":
        return subprocess.call([python, "-m", "pytest", *(arguments[1:] or IN_PARALLEL)], cwd=ROOT)
    if os.name != "nt":
        os.execv(python, [python, "-m", "sumwise", *arguments])  # so that signals reach sumwise itself
    return subprocess.call([python, "-m", "sumwise", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

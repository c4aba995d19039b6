#!/usr/bin/env python3
"""Run sumwise from a clone, with nothing but Python 3.11+. What a command needs is installed into .venv first.

python3 run.py solve 'A problem'    any sumwise command
python3 run.py test                 the tests; further arguments go to pytest
python3 run.py setup                only install, development tools included
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Each includes the ones before it.
EXTRAS = ["", "[train]", "[dev]"]
EXTRA_FOR = {"test": "[dev]", "setup": "[dev]"} | dict.fromkeys(
    ["train", "export", "knowledge", "reproduce"], "[train]"
)
IN_PARALLEL = ["--numprocesses=2", "--dist=loadgroup"]


def install(extra: str) -> None:
    """Pip runs again only when the dependencies or the clone's place have changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed{extra}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing sumwise{extra} into {VENV}. This needs the network, once.", file=sys.stderr)
    # Without a stamp, an earlier attempt may have been cut short.
    if not (PYTHON.exists() and (VENV / "installed").exists()) and subprocess.call(
        [sys.executable, "-m", "venv", VENV], stdout=sys.stderr
    ):
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("Could not create a virtual environment. On Debian and Ubuntu: apt install python3-venv")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extra}"]
    result = subprocess.run(pip, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if result.returncode:
        sys.exit(f"{result.stdout.decode(errors='replace')}\nThe installation failed; pip's output is above.")
    for covered in EXTRAS[: EXTRAS.index(extra) + 1]:
        (VENV / f"installed{covered}").write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sumwise needs Python 3.11 or newer.")
    command = arguments[0] if arguments else ""
    reads_parquet = command == "data" and {"english", "gsm8k-steps"} & set(arguments)
    install("[train]" if reads_parquet or "--torch" in arguments else EXTRA_FOR.get(command, ""))
    if command == "setup":
        return 0
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *(arguments[1:] or IN_PARALLEL)], cwd=ROOT)
    if os.name != "nt":
        os.execv(PYTHON, [PYTHON, "-m", "sumwise", *arguments])  # so that signals reach sumwise itself
    return subprocess.call([PYTHON, "-m", "sumwise", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

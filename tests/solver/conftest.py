import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sumwise.bundle import Calibration, ModelFolder

TOY_MODEL = Path(__file__).parents[1] / "fixtures" / "format-1" / "run"


@pytest.fixture(scope="session")
def confident(tmp_path_factory):
    """A model of the toy problems, with the threshold that its few validation rows could not give it."""
    out = shutil.copytree(TOY_MODEL, tmp_path_factory.mktemp("confident") / "model")
    ModelFolder(out).recalibrate(Calibration(threshold=0.5))
    return out


@pytest.fixture(scope="session")
def server():
    """The address of `sumwise serve`, in a process of its own."""
    command = [sys.executable, "-m", "sumwise", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()

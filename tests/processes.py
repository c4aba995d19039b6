"""The command in a process of its own, with caps on its memory and time."""

import os
import re
import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path

import pytest

resource = pytest.importorskip("resource", reason="needs Unix")

MODEL = str(Path(__file__).parent / "fixtures" / "format-1" / "run")
LOST = "Bo had 24 figs but lost 6. How many are left?"
# No input here comes near this, unless its limit fails. The stacks and buffers of each core's threads count too.
MEMORY_CAP = 2**31 + 2**27 * os.cpu_count()
CRAMPED = "sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))"


def start(*arguments, before="", **options):
    """`before` is Python to run first. A cap on processor time ends a process that would never finish."""
    script = (
        f"import os, resource, sys; resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP},) * 2); "
        f"resource.setrlimit(resource.RLIMIT_CPU, (120, 120)); {before or 'pass'}; "
        "from sumwise.__main__ import main; main()"
    )
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([sys.executable, "-c", script, *arguments], **options)


def finish(process):
    out, err = (stream.decode(errors="replace") for stream in process.communicate())
    assert "Traceback" not in err
    return process.returncode, out + err


def run_python(script, *arguments, **options):
    """Its output. The time limit only ends one that hangs, with all its children."""
    command = [sys.executable, "-c", textwrap.dedent(script), *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen(command, text=True, start_new_session=True, **options) as process:
        try:
            out, err = process.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == 0, err
    return out


@contextmanager
def serving(*flags, before=""):
    """The port of `sumwise serve`."""
    with start("serve", "--port", "0", "--model", MODEL, *flags, before=before) as process:
        try:
            yield int(re.search(rb":(\d+)/", process.stderr.readline())[1])
        finally:
            process.terminate()
        assert b"Traceback" not in process.stderr.read()

"""The command in a process of its own, with caps on its memory and time."""

import os
import subprocess
import sys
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

"""A solve writes no file and opens no connection, in native code either."""

import os
import platform
import signal
import sys

import pytest
from processes import LOST, run_python

SOCKET_CALLS = {"x86_64": 41, "aarch64": 198}
# Python's audit hooks miss native code, so the kernel watches: it ends the process at its first socket() call.
NO_SOCKETS = f"""
import ctypes, struct
load_call, jump_if_equal, decide, kill, allow = 0x20, 0x15, 0x06, 0x80000000, 0x7FFF0000
rules = [(load_call, 0, 0, 0), (jump_if_equal, 0, 1, {SOCKET_CALLS.get(platform.machine())}),
         (decide, 0, 0, kill), (decide, 0, 0, allow)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
libc, long, no_new_privileges, set_seccomp, by_filter = ctypes.CDLL(None), ctypes.c_ulong, 38, 22, 2
assert libc.prctl(no_new_privileges, long(1), long(0), long(0), long(0)) == 0
assert libc.prctl(set_seccomp, long(by_filter), struct.pack("HP", len(rules), ctypes.addressof(code))) == 0
"""
# On one core a solve needs no thread, so any that remains is a library's own, which could connect later.
ON_ONE_CORE = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
COUNT_THREADS = "import atexit; atexit.register(lambda: print(len(os.listdir('/proc/self/task')), 'thread'))"
SOLVES = {
    "library": f"import sumwise; print(sumwise.solve({LOST!r}).answer, sumwise.solve('有24个梨，吃了6个，还剩几个？'))",
    "command": f"import sys; sys.argv[1:] = ['solve', {LOST!r}]; from sumwise.__main__ import main; main()",
}

needs_seccomp = pytest.mark.skipif(
    sys.platform != "linux" or platform.machine() not in SOCKET_CALLS, reason="needs Linux on x86-64 or ARM64"
)


def fresh_environment(folder):
    """Without this process's own switches, or those of a CI service, which may silence a library too."""
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "TMPDIR"], str(folder))
    return places | {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH") if name in os.environ}


@needs_seccomp
def test_the_watch_sees_a_socket_made_by_native_code():
    child = f"import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)){NO_SOCKETS}libc.socket(2, 1, 0)"
    status = run_python(f"import subprocess, sys; print(subprocess.call([sys.executable, '-c', {child!r}]))")
    assert int(status) == -signal.SIGSYS


@needs_seccomp
@pytest.mark.parametrize("way", SOLVES)
def test_a_solve_leaves_no_file_socket_or_thread(tmp_path, way):
    script = "\n".join([NO_SOCKETS, ON_ONE_CORE, COUNT_THREADS, SOLVES[way]])
    said = run_python(script, cwd=tmp_path, env=fresh_environment(tmp_path))
    assert "18" in said
    assert (list(tmp_path.iterdir()), said.splitlines()[-1]) == ([], "1 thread")


def test_the_switches_are_set_before_any_library_could_read_them(tmp_path):
    script = """
        import os, sys, sumwise
        print({"onnxruntime", "huggingface_hub"} & set(sys.modules))
        print(os.environ["ORT_DISABLE_TELEMETRY"], os.environ["HF_HUB_DISABLE_TELEMETRY"])
    """
    assert run_python(script, env=fresh_environment(tmp_path)) == "set()\n1 1\n"


def test_a_program_that_imported_onnx_runtime_first_has_its_events_turned_off():
    script = """
        import onnxruntime
        onnxruntime.disable_telemetry_events = lambda: print("off")
        import sumwise
        sumwise.load("english")
    """
    assert run_python(script, env=os.environ | {"ORT_DISABLE_TELEMETRY": "1"}) == "off\n"

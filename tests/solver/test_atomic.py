"""Writing over what a user already has."""

import os
import stat
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from processes import LOST, MODEL, run_python

from sumwise.atomic import filling, replacing
from sumwise.errors import SumwiseError

NOBODY = 65534
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs to give files away")
WRITE = f"""
import os, pathlib, sys
from sumwise.atomic import SumwiseError, replacing
if "unprivileged" in sys.argv and os.geteuid() == 0:
    os.setgroups([]), os.setgid({NOBODY}), os.setuid({NOBODY})
try:
    with replacing(pathlib.Path(sys.argv[1])) as scratch:
        scratch.write_text("new")
except SumwiseError as error:
    print(error)
"""


def write(path, text="new"):
    with replacing(path) as scratch:
        scratch.write_text(text)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    return tmp_path / "out.csv"


@pytest.fixture
def common_folder():
    """One that another user can reach."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


@given(st.integers(0, 0o777))
def test_a_file_keeps_its_mode_and_its_scratch_is_private(bits):
    with tempfile.TemporaryDirectory() as folder:
        (out := Path(folder, "out.csv")).touch()
        out.chmod(bits | 0o600)
        with replacing(out) as scratch:
            scratch.write_text("new")
            assert not any(mode(path) & 0o077 for path in Path(folder).rglob("*") if path != out)
        assert (mode(out), out.read_text()) == (bits | 0o600, "new")


def test_a_new_file_has_the_usual_mode_and_a_replaced_one_a_new_time(out):
    write(new := out.with_name("new.csv"))
    assert mode(new) == mode(out)
    os.utime(out, (0, 0))
    write(out)
    assert out.stat().st_mtime > 0


@needs_root
def test_a_file_keeps_its_owner_and_group(out):
    os.chown(out, NOBODY, NOBODY - 1)
    write(out)
    assert (out.stat().st_uid, out.stat().st_gid) == (NOBODY, NOBODY - 1)


@needs_root
def test_a_group_that_cannot_be_kept_does_not_pass_its_rights_to_another(common_folder):
    (out := common_folder / "out.csv").touch()
    os.chown(out, NOBODY, 0)
    out.chmod(0o660)
    run_python(WRITE, out, "unprivileged")
    assert (out.read_text(), mode(out)) == ("new", 0o600)


def test_a_read_only_file_or_folder_is_refused_by_name(common_folder):
    (out := common_folder / "out.csv").write_text("earlier")
    out.chmod(0o444)
    assert run_python(WRITE, out, "unprivileged") == f"Cannot write {out}: it is read-only.\n"
    assert out.read_text() == "earlier"
    (locked := common_folder / "locked").mkdir(0o555)
    assert "locked is read-only" in run_python(WRITE, locked / "out.csv", "unprivileged")


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize(("flag", "name"), [("--out", "marks.csv"), ("--explain", "why.html")])
def test_the_command_writes_through_a_link(sumwise, tmp_path, exists, flag, name):
    (tmp_path / "kept").mkdir()
    if exists:
        (tmp_path / "kept" / "real").touch(0o600)
    (link := tmp_path / name).symlink_to("kept/real")
    source = ["--file", "-"] if flag == "--out" else [LOST]
    assert sumwise("solve", *source, flag, link, "--model", MODEL, stdin=LOST.encode()).status == 0
    assert (link.is_symlink(), os.listdir(tmp_path / "kept")) == (True, ["real"])  # noqa: PTH208
    assert "24 figs" in link.read_text("utf-8")


@pytest.mark.parametrize(("target", "cause"), [("out.csv", "symbolic links"), ("gone/out.csv", "gone")])
def test_a_link_to_nowhere_is_a_clear_error(sumwise, tmp_path, target, cause):
    (link := tmp_path / "out.csv").symlink_to(target)
    result = sumwise("solve", "--file", "-", "--out", link, "--model", MODEL, stdin=LOST.encode())
    assert (result.status, cause in result.err, link.is_symlink()) == (2, True, True)


def test_the_longest_name_can_be_written(tmp_path):
    write(out := tmp_path / ("a" * 251 + ".csv"))
    assert out.read_text() == "new"


def test_a_named_pipe_is_written_into(tmp_path):
    os.mkfifo(pipe := tmp_path / "out.csv")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write(pipe)
        assert (pipe.is_fifo(), reader.read()) == (True, "new")


def test_standard_output_is_written_into_whether_a_pipe_or_a_log(out):
    (link := out.with_name("link.csv")).symlink_to("/dev/stdout")
    assert run_python(WRITE, link) == "new"
    with out.open("a") as log:
        run_python(f"{WRITE}\nprint(' later')", link, stdout=log)
    assert out.read_text() == "earliernew later\n"


def test_a_second_run_neither_mixes_with_a_live_one_nor_clears_it(out):
    with replacing(out) as scratch, scratch.open("w") as first:
        first.write("first, ")
        first.flush()
        run_python(WRITE, out)
        assert out.read_text() == "new"
        first.write("whole")
    assert (out.read_text(), list(out.parent.iterdir())) == ("first, whole", [out])


def test_many_writers_at_once_all_succeed(out):
    versions = [str(number) * 999 for number in range(300)]
    with ThreadPoolExecutor(8) as writers:
        list(writers.map(lambda text: write(out, text), versions))
    assert (out.read_text() in versions, list(out.parent.iterdir())) == (True, [out])


def test_a_folder_is_filled_by_one_run_only(tmp_path):
    with filling(tmp_path, last="a") as scratch:
        (scratch / "a").write_text("first")
        with pytest.raises(SumwiseError, match="Another run"), filling(tmp_path, last="a"):
            pass
    with pytest.raises(SumwiseError, match="not an empty folder"), filling(tmp_path, last="a"):
        pass
    assert [path.read_text() for path in tmp_path.iterdir()] == ["first"]


def test_a_folder_left_by_a_kill_can_be_filled(tmp_path):
    script = """
        import os, pathlib, sys
        from sumwise.atomic import filling
        with filling(pathlib.Path(sys.argv[1]), last="a") as scratch:
            (scratch / "half").touch()
            os._exit(0)
    """
    run_python(script, tmp_path)
    with filling(tmp_path, last="a") as scratch:
        (scratch / "a").touch()
    assert list(tmp_path.iterdir()) == [tmp_path / "a"]

"""Writing a file or a folder so that a kill, a full disk or a second run leaves one version of it, whole."""

import errno
import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO

from sumwise.errors import SumwiseError

if sys.platform != "win32":
    import fcntl

# Each run writes in a folder of its own, where it holds a lock for as long as it lives.
_WORKSPACE = ".sumwise-{}.partial"
_LOCK = "lock"
_CONTENT = "content"
# On Windows, what is made in a private folder stays private after it has moved out.
_PRIVATE_FOLDER = 0o777 if sys.platform == "win32" else 0o700
_STDOUT_AND_STDERR = (1, 2)


def replacing(path: Path) -> AbstractContextManager[Path]:
    """Gives a scratch path, whose content goes to `path` once the block has succeeded.

    As with a shell's `>`, a link is followed, a file keeps its permissions, and a pipe or a device is written into.
    """
    check_writable(path)
    return _pouring(path) if _is_stream(path) else _swapping(path.resolve())


def check_writable(path: Path) -> None:
    """A rename would replace even a read-only file, and its errors would name the scratch."""
    with suppress(FileNotFoundError):
        path.stat()  # raises for a loop of links, or a name that is too long
        if not os.access(path, os.W_OK) and _own_descriptor(path) is None:
            raise SumwiseError(f"Cannot write {path}: it is read-only.")
    if not _is_stream(path):
        folder = path.resolve().parent
        if not folder.is_dir():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(folder))
        if not os.access(folder, os.W_OK):
            raise SumwiseError(f"Cannot write {path}: the folder {folder} is read-only.")


def _is_stream(path: Path) -> bool:
    return path.exists() and (not path.is_file() or _own_descriptor(path) is not None)


def _own_descriptor(path: Path) -> int | None:
    """/dev/stdout may lead to an ordinary file, which the shell has opened and perhaps is appending to."""
    if path.parent == Path("/dev/fd") and path.name.isdecimal():
        return int(path.name)
    for descriptor in _STDOUT_AND_STDERR:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


@contextmanager
def _pouring(stream: Path) -> Iterator[Path]:
    with _workspace(Path(tempfile.gettempdir())) as workspace:
        yield workspace / _CONTENT
        descriptor = _own_descriptor(stream)
        sink = stream.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")
        with sink, (workspace / _CONTENT).open("rb") as written:
            shutil.copyfileobj(written, sink)


@contextmanager
def _swapping(file: Path) -> Iterator[Path]:
    with _workspace(file.parent) as workspace:
        scratch = workspace / _CONTENT
        scratch.touch()
        usual_mode = scratch.stat().st_mode
        _set_mode(scratch, 0o600)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        if file.exists():
            _copy_permissions(file, scratch)
        else:
            _set_mode(scratch, usual_mode)
        scratch.replace(file)


def _set_mode(file: Path, mode: int) -> None:
    with suppress(PermissionError):  # a memory stick's file system has no modes
        file.chmod(mode)


def _copy_permissions(earlier: Path, scratch: Path) -> None:
    wanted = earlier.stat()
    with suppress(PermissionError):
        shutil.copystat(earlier, scratch)  # for its access control list
        os.utime(scratch)
    if sys.platform != "win32":
        for owner, group in ((-1, wanted.st_gid), (wanted.st_uid, -1)):
            with suppress(OSError):
                os.chown(scratch, owner, group)
    if scratch.stat().st_gid != wanted.st_gid:  # another group gets only what everyone had
        _set_mode(scratch, wanted.st_mode & ~stat.S_IRWXG | (wanted.st_mode & stat.S_IRWXO) << 3)


def is_vacant(folder: Path) -> bool:
    """Hidden files do not count: they are a file manager's, or scratch that a kill has left."""
    return not folder.is_file() and all(path.name.startswith(".") for path in folder.glob("*"))


def check_vacant(out: Path) -> None:
    if not is_vacant(out):
        raise SumwiseError(f"{out} is not an empty folder. Choose another --out.")


@contextmanager
def filling(folder: Path, *, last: str) -> Iterator[Path]:
    """Yield a scratch folder, whose files move into the vacant `folder` once the block has succeeded."""
    Path(os.path.realpath(folder)).mkdir(parents=True, exist_ok=True)
    with _workspace(folder) as workspace:
        if others := set(_workspaces(folder)) - {workspace}:
            raise SumwiseError(f"Another run is writing in {others.pop()}. Choose another --out.")
        check_vacant(folder)
        scratch = workspace / _CONTENT
        scratch.mkdir()
        yield scratch
        for path in sorted(scratch.iterdir(), key=lambda path: path.name == last):
            path.replace(folder / path.name)


@contextmanager
def _workspace(parent: Path) -> Iterator[Path]:
    for other in _workspaces(parent):
        _clear_if_abandoned(other)
    while True:
        workspace = parent / _WORKSPACE.format(secrets.token_hex(8))
        try:
            workspace.mkdir(_PRIVATE_FOLDER)
            if lock := _claim(workspace):
                with lock:
                    yield workspace
                return
        finally:
            shutil.rmtree(workspace, ignore_errors=True)


def _workspaces(parent: Path) -> list[Path]:
    return [path for path in parent.glob(_WORKSPACE.format("*")) if not path.is_symlink()]


def _open_lock(workspace: Path) -> IO[bytes]:
    return os.fdopen(os.open(workspace / _LOCK, os.O_WRONLY | os.O_CREAT, 0o600), "wb")


def _claim(workspace: Path) -> IO[bytes] | None:
    """None if another run has cleared the folder away, in the moment before it was locked."""
    try:
        lock = _open_lock(workspace)
    except FileNotFoundError:
        return None
    if sys.platform != "win32":
        with suppress(OSError):  # where there are no locks, no other run can take this one and clear the folder
            fcntl.flock(lock, fcntl.LOCK_EX)
    if (workspace / _LOCK).exists():
        return lock
    lock.close()
    return None


def _clear_if_abandoned(workspace: Path) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            (workspace / _LOCK).unlink(missing_ok=True)  # Windows refuses while the file is open
            shutil.rmtree(workspace)
        else:
            with _open_lock(workspace) as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(workspace)

"""The lab's commands, when their surroundings go wrong."""

import hashlib
import json
import os
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import fuzzing
import pytest
from processes import CRAMPED, LOST, MODEL, finish, start

from sumwise.bundle import FolderWriter
from sumwise.lab.data.catalog import KNOWN_SETS
from sumwise.lab.training import export


def sheet(rows):
    header = '<row><c t="inlineStr"><is><t>text</t></is></c></row>'
    return fuzzing.with_sheet(f"<worksheet><sheetData>{header}{rows}</sheetData></worksheet>".encode())


def test_an_export_that_meets_a_full_disk_leaves_nothing(sumwise, tmp_path, monkeypatch):
    def fill_the_disk(folder, out, keep_floats):
        FolderWriter(out).add_text("tokenizer", ".json", "{}")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(export, "_export", fill_the_disk)
    assert "No space left" in sumwise("export", "--model", MODEL, "--out", tmp_path).err
    assert not list(tmp_path.iterdir())


def test_a_download_without_a_home_names_the_cause():
    environment = {name: value for name, value in os.environ.items() if name not in ("SUMWISE_DATA", "XDG_CACHE_HOME")}
    status, said = finish(start("data", "fetch", "noise", env=environment | {"HOME": os.devnull}))
    assert (status, os.devnull in said) == (2, True)


@pytest.mark.parametrize("fault", ["kill", "full disk", "dropped connection"])
def test_a_broken_download_is_not_taken_for_the_file_and_the_next_one_works(tmp_path, fault):
    (name,) = KNOWN_SETS["noise"].files
    body = json.dumps([["a-1", "X = 24 - 6", "18", "Subtraction", LOST]] * 20_000).encode()
    faults, halfway, killed = [fault], threading.Event(), threading.Event()

    class Host(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(body[: len(body) // 2] if faults else body)
            halfway.set()
            if faults and faults.pop() == "kill":
                killed.wait(120)

    def download(before="pass"):
        pinning = (
            f"from sumwise.lab.data.sources import mirror; mirror.HOST = 'http://127.0.0.1:{host.server_port}'; "
            f"mirror.pooch.os_cache = lambda name: {str(tmp_path)!r}; "
            f"mirror.pins()[{name!r}] = mirror.Pin('noise', {hashlib.sha256(body).hexdigest()!r}); {before}"
        )
        return start("data", "fetch", "noise", before=pinning, env=os.environ | {"SUMWISE_DATA": "", "no_proxy": "*"})

    with HTTPServer(("127.0.0.1", 0), Host) as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        if fault == "kill":
            with download() as process:
                assert halfway.wait(120)
                process.kill()
            killed.set()
        else:
            status, said = finish(download(CRAMPED) if fault == "full disk" else download())
            assert (status, "Could not download" in said) == (2, True)
        assert not (tmp_path / name).exists()
        assert finish(download())[0] == 0
        host.shutdown()
    assert (tmp_path / name).read_bytes() == body

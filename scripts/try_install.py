"""Use each dependency of a plain install once. Run it with the Python of the environment to be tried.

Usage: python scripts/try_install.py
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import Request, urlopen

import sumwise

COMMAND = [sys.executable, "-m", "sumwise"]
ENGLISH = "A baker has three trays of twelve rolls and sells 7. How many rolls are left?"
CHINESE = "合唱队有四十五人，其中三分之二是女生。女生有多少人？"


def output(*arguments: object) -> str:
    return subprocess.check_output([*COMMAND, *map(str, arguments)], encoding="utf-8")


def main() -> None:
    assert [sumwise.solve(text).answer for text in (ENGLISH, CHINESE)] == ["29", "30"]
    assert "solve" in output("--help")
    assert "Answer: 29" in output("solve", ENGLISH)
    assert "svamp" in output("data")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.csv").write_text(f"text,answer\n{ENGLISH},29\n{CHINESE},30\n", "utf-8")
        output("solve", "--file", Path(folder, "a.csv"), "--out", Path(folder, "a.xlsx"))
        assert output("check", Path(folder, "a.xlsx"), "--json").count('"agrees"') == 2
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            body, headers = json.dumps({"text": ENGLISH}).encode(), {"Content-Type": "application/json"}
            assert json.load(urlopen(Request(f"{address}api/solve", body, headers)))["answer"] == "29"
            assert "paths" in json.load(urlopen(f"{address}openapi.json"))
            assert urlopen(f"{address}static/page.js").read()
        finally:
            server.terminate()
    print(f"sumwise works on Python {sys.version.split()[0]}, from {Path(sumwise.__file__).parent}.")


if __name__ == "__main__":
    main()

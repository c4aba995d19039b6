"""A server of its own on loopback, under rounds of more requests than it admits: its replies, memory and recovery.

Usage: python benchmarks/overload.py. Needs Unix.
"""

import json
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection

from sumwise.lab.data.sources.own import WRITTEN
from sumwise.web.limits import MAX_WAITING

ROUNDS = 8
CLIENTS = 3 * MAX_WAITING
REQUESTS = 2000


def status_of(address: str, text: str) -> int:
    connection = HTTPConnection(address, timeout=120)
    try:
        connection.request("POST", "/api/solve", json.dumps({"text": text}), {"Content-Type": "application/json"})
        response = connection.getresponse()
        response.read()
        return response.status
    finally:
        connection.close()


def megabytes(process: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)])) * 1024 / 1e6


def main() -> None:
    texts = [row.text for row in WRITTEN.rows("all")]
    command = [sys.executable, "-m", "sumwise", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(CLIENTS) as clients:
        try:
            ask = partial(status_of, re.search(r"http://([^/]+)", server.stderr.readline())[1])
            for number in range(ROUNDS):
                statuses = Counter(clients.map(ask, texts[number * REQUESTS : (number + 1) * REQUESTS]))
                print(f"Round {number + 1}: statuses {dict(sorted(statuses.items()))}, {megabytes(server.pid):.0f} MB")
            started = time.perf_counter()
            print(f"Afterwards: status {ask(texts[0])} in {1000 * (time.perf_counter() - started):.0f} ms")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()

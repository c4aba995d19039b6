"""A request whose client has gone."""

import json
import threading

import anyio
import pytest
import toys
from processes import LOST

from sumwise.web.app import create_app

REQUESTS = {
    "/api/solve/batch": json.dumps({"texts": [LOST] * 256}).encode(),
    "/page/worksheet": f"{LOST}\n".encode() * 256,
}


class HeldSolver:
    """Counts the problems that it is given, and solves none until it is released."""

    def __init__(self):
        self.counts, self.released = [], threading.Event()

    def attempt(self, problems):
        self.counts.append(len(problems))
        assert self.released.wait(60)
        return toys.told(("n0 - n1", 0.9)).attempt(problems)

    def solve(self, problems):
        return [attempt.solution for attempt in self.attempt(problems)]


async def post(app, route, gone):
    """The statuses sent, to a client that leaves when `gone` is set."""
    unread, sent = [{"type": "http.request", "body": REQUESTS[route]}], []

    async def receive():
        if not unread:
            await gone.wait()
        return unread.pop() if unread else {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    headers = [(b"content-type", b"application/json")]
    scope = {"type": "http", "method": "POST", "path": route, "query_string": b"name=a.txt", "headers": headers}
    await app(scope, receive, send)
    return [message["status"] for message in sent if "status" in message]


@pytest.mark.parametrize("route", REQUESTS)
def test_work_under_way_stops_and_waiting_work_never_starts(route):
    app = create_app(solver := HeldSolver())

    async def five_clients_leave():
        gone = anyio.Event()
        async with anyio.create_task_group() as clients:
            for _ in range(5):
                clients.start_soon(post, app, route, gone)
            with anyio.fail_after(60):
                while len(solver.counts) < 2:
                    await anyio.sleep(0.01)
            gone.set()
            await anyio.wait_all_tasks_blocked()
            solver.released.set()
        assert (len(solver.counts), sum(solver.counts) < 256) == (2, True)
        assert await post(app, route, anyio.Event()) == [200]

    anyio.run(five_clients_leave)

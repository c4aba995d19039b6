"""Work stops when its client has gone, whether it is under way or still waiting for a worker."""

from collections.abc import Iterable

import anyio
import anyio.from_thread
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sumwise.expansion.cores import usable_cores
from sumwise.solving.solution import Solution
from sumwise.solving.solver import Attempt, Explanation, OpenSolver, as_texts

# Between two looks at the client: enough to keep every core busy, and soon done.
_PROBLEMS_PER_CORE = 8


async def serve_while_connected(app: ASGIApp, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
    """The body has been read, so all that `receive` has left to report is the end of the connection."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        if not unread:
            await anyio.sleep_forever()
        return unread.pop()

    async def cancel_on_disconnect() -> None:
        await receive()
        tasks.cancel_scope.cancel()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(cancel_on_disconnect)
        await app(scope, replay, send)
        tasks.cancel_scope.cancel()


class StoppableSolver:
    """For a request's worker thread, which a cancellation cannot interrupt: it has to look for itself."""

    def __init__(self, solver: OpenSolver) -> None:
        self._solver = solver

    def solve(self, problems: Iterable[str]) -> list[Solution]:
        return [attempt.solution for attempt in self.attempt(problems)]

    def attempt(self, problems: Iterable[str]) -> list[Attempt]:
        texts, at_once = as_texts(problems), _PROBLEMS_PER_CORE * usable_cores()
        attempts: list[Attempt] = []
        for first in range(0, len(texts), at_once):
            anyio.from_thread.check_cancelled()
            attempts += self._solver.attempt(texts[first : first + at_once])
        return attempts

    def explain(self, text: str) -> Explanation:
        return self._solver.explain(text)

"""The routes. Nothing is kept between requests, so any copy of the server can answer any of them."""

import mimetypes
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import anyio
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles

from sumwise.checking.verdicts import check_all
from sumwise.errors import SumwiseError
from sumwise.solving.solution import Solution
from sumwise.solving.solver import OpenSolver
from sumwise.web import page
from sumwise.web.access import Access, Guarded
from sumwise.web.limits import AsciiJSON, Bounded, refusal
from sumwise.web.schemas import (
    AnsweredProblem,
    AnsweredProblems,
    CheckedSolution,
    CheckedSolutions,
    Fault,
    Problem,
    Problems,
    Solutions,
)
from sumwise.web.stopping import StoppableSolver
from sumwise.web.worksheet import reviewed_worksheet

# Two, so that one long worksheet does not hold up every short request.
_WORKERS = 2
_FAULTS: dict[int | str, dict[str, Any]] = {
    status: {"model": Fault, "description": description}
    for status, description in {
        400: "The body cannot be decoded",
        403: "The request's Host or Origin is not allowed",
        408: "The body came too slowly",
        413: "The body is too large",
        422: "The body is not what the route takes",
        503: "Too many requests are waiting",
    }.items()
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
}
# Python asks the Windows registry, which often calls a script plain text; a browser then refuses to run it.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def create_app(solver: OpenSolver, access: Access | None = None) -> FastAPI:
    """By default, only this computer's names and the server's own page are allowed."""
    solver, access = StoppableSolver(solver), access or Access()
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="sumwise", version=version("sumwise"), docs_url=None, redoc_url=None)
    # The last one added is the first to see a request.
    app.add_middleware(Bounded)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=sorted(access.origins),
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["Retry-After"],
    )
    app.add_middleware(Guarded, access=access)
    app.exception_handler(RequestValidationError)(_explain_invalid)
    app.exception_handler(SumwiseError)(lambda _, error: refusal(422, str(error)))
    api = APIRouter(prefix="/api", responses=_FAULTS)
    workers = anyio.CapacityLimiter(_WORKERS)

    async def respond(work: Callable[[], object]) -> Response:
        return AsciiJSON(await anyio.to_thread.run_sync(work, limiter=workers))

    def checked(problems: list[AnsweredProblem]) -> list[dict[str, Any]]:
        return [one.to_dict() for one in check_all(solver, [(p.text, p.answer, p.key) for p in problems])]

    @api.post("/solve", response_model=Solution, operation_id="solve")
    async def solve(problem: Problem) -> Response:
        """Solve one problem. A text that cannot be solved is a 200 whose status is `refused`."""
        return await respond(lambda: solver.solve([problem.text])[0].to_dict())

    @api.post("/solve/batch", response_model=Solutions, operation_id="solve_batch")
    async def solve_batch(problems: Problems) -> Response:
        """Solve each text, in order."""
        return await respond(lambda: {"solutions": [one.to_dict() for one in solver.solve(problems.texts)]})

    @api.post("/check", response_model=CheckedSolution, operation_id="check")
    async def check_answer(problem: AnsweredProblem) -> Response:
        """Mark a given answer against the key, or without one against the solver's."""
        return await respond(lambda: checked([problem])[0])

    @api.post("/check/batch", response_model=CheckedSolutions, operation_id="check_batch")
    async def check_batch(batch: AnsweredProblems) -> Response:
        """Mark each answer, in order. A text that several of them share is solved once."""
        return await respond(lambda: {"checks": checked(batch.problems)})

    @app.get("/health", include_in_schema=False)
    @app.get("/api/health", operation_id="health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, however busy the server is."""
        return {"status": "ok"}

    # The routes below serve the page alone, and may change with it.
    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def index() -> Response:
        return FileResponse(page.STATIC / "index.html", headers=_PAGE_HEADERS)

    @app.post("/page/explain", include_in_schema=False)
    async def explain(problem: Problem) -> Response:
        return await respond(lambda: page.page_data(problem.text, solver.explain(problem.text)))

    @app.post("/page/worksheet", include_in_schema=False)
    async def worksheet(name: str, request: Request) -> Response:
        content = await request.body()
        return await respond(lambda: reviewed_worksheet(solver, name, content))

    app.include_router(api)
    app.mount("/static", StaticFiles(directory=page.STATIC))
    return app


def _explain_invalid(request: Request, error: RequestValidationError) -> Response:
    """The causes, without the input, which may be huge."""
    if request.url.path.startswith("/api") and "json" not in request.headers.get("content-type", ""):
        return refusal(422, "Send a JSON body, with the header Content-Type: application/json.")
    causes = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5]]
    return refusal(422, "; ".join(causes))

"""`sumwise serve`."""

import socket
from ipaddress import ip_address
from typing import Annotated

import typer

from sumwise.cli.options import ModelOption
from sumwise.cli.terminal import warn
from sumwise.errors import SumwiseError
from sumwise.loading import solver_named


def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Only this computer can connect, unless you give another.")
    ] = "127.0.0.1",
    model: ModelOption = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also answer to this name, such as a proxy's. May be repeated."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Let this site's pages call the API from a browser. May be repeated."),
    ] = None,
) -> None:
    """Serve the page and the HTTP API."""
    import uvicorn

    from sumwise.web.access import ANY, Access
    from sumwise.web.app import create_app

    solver = solver_named(model)
    solver.solve(["Bo has 2 figs. How many?"])  # loads the default model now, so that a damaged one stops the start
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except OSError as error:
        raise SumwiseError(f"Cannot listen on {host}, port {port}: {error.strerror}. See --port and --host.") from None
    # asyncio leaves this off for a socket that it did not make, and each reply would then wait for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener:
        address, port = listener.getsockname()[:2]
        # Other machines may know this one by any name, unless the user has listed them.
        names = allow_host or ([] if ip_address(address).is_loopback else [ANY])
        app = create_app(solver, Access.allowing([host or address, address, *names], allow_origin or []))
        warn(f"sumwise is at http://{f'[{host}]' if is_ipv6 else host}:{port}/ (Ctrl-C stops it)")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=10)).run([listener])

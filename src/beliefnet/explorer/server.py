"""Carries messages between a browser on this machine and the core."""

import json
import secrets
import socket
import threading
import time
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from beliefnet.errors import BeliefnetError
from beliefnet.explorer.assets import MEDIA_TYPES, assets
from beliefnet.explorer.core import Core

MAX_REQUEST_BYTES = 4_000_000
_LOOPBACK = "127.0.0.1"
_HEADERS = [
    ("content-security-policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
]


def serve(core: Core, port: int, browser: bool, announce: Callable[[str], None]) -> None:
    """Serve the page until Ctrl-C."""
    with suppress(KeyboardInterrupt), serving(core, port) as address:
        announce(f"The explorer is at {address}\nPress Ctrl-C to stop it.")
        if browser:
            webbrowser.open(address)
        while True:
            time.sleep(3600)


@contextmanager
def serving(core: Core, port: int = 0) -> Iterator[str]:
    """Serve the page in the background while the block runs. Yields its address, which holds the token."""
    if isinstance(port, bool) or not isinstance(port, int) or not 0 <= port <= 65535:
        raise BeliefnetError(f"A port is a whole number from 0 to 65535, not {port!r}.")
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise BeliefnetError(f"Cannot use port {port}: it is taken or reserved. Choose another.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or small replies wait 40 ms
    token = secrets.token_urlsafe(24)
    config = uvicorn.Config(
        _application(core, token),
        headers=_HEADERS,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        timeout_keep_alive=600,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        thread.start()
        try:
            yield f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{token}/"
        finally:
            server.should_exit = True
            thread.join()


def _application(core: Core, token: str) -> Starlette:
    async def respond(request: Request) -> Response:
        given, slash, path = request.path_params["path"].partition("/")
        if not _is_local(request):
            return PlainTextResponse("The explorer answers only its own page on this machine.", 403)
        if not (slash and secrets.compare_digest(given.encode(), token.encode())):
            return PlainTextResponse("Open the whole address that the explorer printed when it started.", 403)
        if (request.method, path) == ("POST", "ask"):
            return await run_in_threadpool(_reply, core, await request.body())
        path = path or "index.html"
        if request.method == "POST" or path not in assets():
            return PlainTextResponse("There is no such page.", 404)
        return Response(assets()[path], media_type=MEDIA_TYPES[PurePosixPath(path).suffix])

    routes = [Route("/{path:path}", respond, methods=["GET", "POST"])]
    return Starlette(routes=routes, max_body_size=MAX_REQUEST_BYTES)


def _is_local(request: Request) -> bool:
    """Any port will do in the Host, so that the page works through an SSH tunnel."""
    host = request.headers.get("host", "")
    own = f"http://{host}"
    return host.partition(":")[0] in (_LOOPBACK, "localhost") and request.headers.get("origin", own) == own


def _reply(core: Core, body: bytes) -> Response:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return PlainTextResponse("A message must be JSON.", 400)
    return Response(json.dumps(core.reply(message), allow_nan=False), media_type="application/json")

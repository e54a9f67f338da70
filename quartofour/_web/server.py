"""The HTTP server on the loopback address: the page's files, and its requests under /api."""

import asyncio
import json
import socket
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.resources import files
from importlib.resources.abc import Traversable
from threading import Event
from typing import Any
from urllib.parse import urlencode

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .. import Solver, State
from .._io.parse import NAMES, short_notation
from .questions import QUESTIONS, error_text
from .searches import SEARCHES, Work
from .view import Json, checked

HOST = "127.0.0.1"
MOST_BYTES = 256 * 1024
MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}
# A browser opens six connections to a server at most, for all its tabs. Two stay free for moves.
MOST_SEARCHES = 4
SECONDS_FOR_A_PLACE = 0.5  # longer than a search takes to stop


class PageServer(uvicorn.Server):
    """The constructor binds the port, or a free one for 0. `run_until_stopped` serves it."""

    def __init__(self, solver: Solver, port: int) -> None:
        self._listener = socket.create_server((HOST, port))
        # Otherwise a response's body waits 40 ms for its header to be acknowledged.
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = self._listener.getsockname()[1]
        self.searches = SearchThreads()
        config = uvicorn.Config(
            Guard(application(solver, self.searches), self.port),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    def address(self, start: State[Any] | None = None) -> str:
        address = f"http://{HOST}:{self.port}/"
        if start is None:
            return address
        parts = {"start": short_notation(start)}
        if parts["start"].startswith(NAMES):  # a new game, so the solver takes the other side
            parts["players"] = "person,3"
        return f"{address}#{urlencode(parts, safe='/,')}"

    def run_until_stopped(self) -> None:
        # A move needs the GIL several times, and would wait 5 ms for a search each time.
        sys.setswitchinterval(0.0005)
        self.run([self._listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.searches.stop_all()
        await super().shutdown(sockets)


class Guard:
    """Refuses requests from other sites, and adds the security headers to every response.

    The check of `Host` stops DNS rebinding, and that of `Origin` stops another site's scripts.
    """

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        suffix = "" if port == 80 else f":{port}"
        self._hosts = [name + suffix for name in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        host = headers.get("host", "").lower()
        is_own_origin = all(origin == f"http://{host}" for origin in headers.getlist("origin"))
        if host not in self._hosts or not is_own_origin:
            error = f"this server answers only its own page, at http://{self._hosts[0]}/"
            app = json_response({"error": error}, 403)
        await app(scope, receive, send_with_headers)


class SearchThreads:
    """Runs a bounded number of searches. Each one stops when its client disconnects."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(MOST_SEARCHES, thread_name_prefix="search")
        self._places = asyncio.Semaphore(MOST_SEARCHES)
        self._stops: set[Event] = set()

    @property
    def running(self) -> int:
        return len(self._stops)

    def stop_all(self) -> None:
        for stop in self._stops:
            stop.set()

    async def stream(self, work: Work, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer with a line of JSON for each piece of news. The last line has `done`."""
        try:
            await asyncio.wait_for(self._places.acquire(), SECONDS_FOR_A_PLACE)
        except TimeoutError:
            raise HTTPException(429, f"{MOST_SEARCHES} searches are running already") from None
        loop, stop = asyncio.get_running_loop(), Event()
        news: asyncio.Queue[Json | None] = asyncio.Queue()

        def report(message: Json) -> None:
            loop.call_soon_threadsafe(news.put_nowait, message)

        def finish(_: object) -> None:
            self._stops.remove(stop)
            self._places.release()
            news.put_nowait(None)

        self._stops.add(stop)
        search = loop.run_in_executor(self._threads, work, stop, report)
        search.add_done_callback(finish)
        listener = loop.create_task(stop_at_disconnect(receive, stop))
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while (message := await news.get()) is not None:
                if news.empty():  # skip news that later news replaces
                    await send_line(send, message)
            if error := search.exception():
                await send_line(send, {"error": error_text(error)})
            elif not stop.is_set():
                await send_line(send, {**search.result(), "done": True})
            await send({"type": "http.response.body"})
        finally:
            stop.set()
            listener.cancel()


async def stop_at_disconnect(receive: Receive, stop: Event) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stop.set()


async def send_line(send: Send, message: Json) -> None:
    body = json.dumps(message).encode() + b"\n"
    await send({"type": "http.response.body", "body": body, "more_body": True})


def application(solver: Solver, threads: SearchThreads) -> Starlette:
    routes = list(file_routes(files(__package__) / "page", "/"))
    for name, answer in QUESTIONS.items():
        routes.append(Route(f"/api/{name}", partial(answer_question, answer), methods=["POST"]))
    for name, plan in SEARCHES.items():
        endpoint = partial(answer_search, partial(plan, solver), threads)
        routes.append(Route(f"/api/{name}", endpoint, methods=["POST"]))
    errors = (HTTPException, ValueError, ClientDisconnect)
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(errors, error_response))


def file_routes(folder: Traversable, path: str) -> Iterator[Route]:
    """The files are read here, once, so that no request reaches the disk."""
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from file_routes(entry, f"{path}{entry.name}/")
        elif media_type := MEDIA_TYPES.get(entry.name.rpartition(".")[2]):
            name = entry.name.removesuffix("index.html")
            yield Route(path + name, partial(file_response, entry.read_bytes(), media_type))


async def file_response(content: bytes, media_type: str, request: Request) -> Response:
    return Response(content, media_type=media_type)


async def answer_question(answer: Callable[[Json], Json], request: Request) -> Response:
    return json_response(answer(await json_of(request)))


async def answer_search(
    plan: Callable[[Json], Work], threads: SearchThreads, request: Request
) -> Any:
    """Starlette calls whatever an endpoint returns as an ASGI application."""
    return partial(threads.stream, plan(await json_of(request)))


async def json_of(request: Request) -> Json:
    # A form on another site cannot send this type.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "a request's type must be application/json")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise HTTPException(413, f"a request has at most {MOST_BYTES // 1024} KiB")
    try:
        return checked(json.loads(body), dict, "the request")
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
        raise ValueError("the request is not JSON") from None


def json_response(content: Json, status: int = 200) -> Response:
    # Starlette's JSONResponse fails on half a surrogate pair, which an error may quote.
    return Response(json.dumps(content), status, media_type="application/json")


async def error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return json_response({"error": error.detail}, error.status_code)
    return json_response({"error": error_text(error)}, 400)

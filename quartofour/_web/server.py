"""Listens on the loopback address."""

import socket
import sys
from typing import Any
from urllib.parse import urlencode

import uvicorn

from quartofour import Solver, State

from .guard import Guard
from .line import Line
from .routes import application
from .workers import Workers

HOST = "127.0.0.1"


class PageServer(uvicorn.Server):
    """It listens once it is made, and answers once it runs. Port 0 takes a free one."""

    def __init__(self, solver: Solver, port: int) -> None:
        self._listener = socket.create_server((HOST, port))
        # Otherwise a response's body waits 40 ms for its header to be acknowledged.
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = self._listener.getsockname()[1]
        self.workers = Workers()
        config = uvicorn.Config(
            Guard(application(solver, self.workers), self.port),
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
        view = Line(start).end
        parts = {"start": view.short_notation()}
        if parts["start"].startswith(view.NAME):  # a new game wants an opponent
            parts["players"] = "person,3"
        return f"{address}#{urlencode(parts, safe='/,')}"

    def run_until_stopped(self) -> None:
        # A move needs the GIL several times, and would wait 5 ms for a search each time.
        sys.setswitchinterval(0.0005)
        self.run([self._listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.workers.stop_all()
        await super().shutdown(sockets)

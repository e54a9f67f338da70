"""Runs a bounded number of searches on threads, each for as long as somebody waits for it."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from starlette.exceptions import HTTPException
from starlette.types import Receive, Send

from .fields import Json
from .searches import Work

# A browser opens six connections to a server at most, for all its tabs. Two stay free for moves.
MOST_SEARCHES = 4
SECONDS_FOR_A_PLACE = 0.5  # longer than a search takes to stop


class Workers:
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

    async def stream(self, work: Work, receive: Receive, send: Send) -> None:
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
                if news.empty():  # otherwise it is out of date
                    await send_line(send, message)
            if error := search.exception():
                await send_line(send, {"error": str(error) or type(error).__name__})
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

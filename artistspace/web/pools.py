"""Threads for work that must not run on the server's loop."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from typing import Any, NamedTuple


class Pool(Executor):
    """Unlike a ThreadPoolExecutor's, its threads are daemons: Ctrl-C does not wait for a half-drawn map."""

    def __init__(self, name: str, threads: int) -> None:
        self.unfinished: set[Future] = set()
        self._jobs: SimpleQueue[tuple[Future, Callable[[], Any]] | None] = SimpleQueue()
        for _ in range(threads):
            threading.Thread(target=self._work, name=name, daemon=True).start()

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future:
        future: Future = Future()
        self.unfinished.add(future)
        future.add_done_callback(self.unfinished.discard)
        self._jobs.put((future, partial(function, *arguments, **options)))
        return future

    def shutdown(self, wait: bool = False, *, cancel_futures: bool = False) -> None:
        """The threads end once the work in hand is done. Nothing waits for them."""
        self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            _run(*job)
            del job  # an idle thread must not keep an old view of the workspace open
        self._jobs.put(None)


def _run(future: Future, work: Callable[[], Any]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)


class Pools(NamedTuple):
    """A request queues only behind work of its own kind."""

    quick: Pool
    reading: Pool
    building: Pool
    health: Pool
    uploads: Pool

    @classmethod
    def open(cls) -> "Pools":
        return cls(
            Pool("quick answers", 2),  # a third would lose more to the interpreter's lock than it adds
            Pool("reading pages", 3),
            Pool("building models", 3),
            Pool("health", 1),
            Pool("uploads", 1),
        )

"""The executor that stages take. A task is a module-level function that takes data and returns data."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Recipe = tuple[Any, ...]
"""What `__reduce__` returns."""


class OutOfReach(Exception):
    """A worker cannot use a file that the coordinator named."""


class OnDisk(Protocol):
    """A task's argument that stands for a file. Another machine gets it by path, or failing that by value."""

    def by_path(self) -> Recipe:
        """Following it raises OutOfReach on a worker that cannot use the file."""

    def by_value(self) -> Recipe: ...


class Workers:
    """Runs tasks in the calling process. The front has subclasses for local processes and for Dask."""

    count = 1

    def warm_up(self, *modules: str) -> None:
        """Start the workers and import `modules` in them, without waiting."""

    def submit(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            future.set_result(task(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future

    def share(self, value: Any) -> Any:
        """Return a handle that, as an argument of `submit`, reaches the task as `value`.

        The value travels to each worker once and stays the same object there, so it may cache.
        """
        return value

    def map(self, task: Callable[..., Result], items: Iterable[Item], *shared: Any) -> Iterator[Result]:
        """Yield `task(*shared, item)` in order, drawing only a few items ahead of the results."""
        handles = [self.share(value) for value in shared]
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(self.submit(task, *handles, item))
            if len(running) > 2 * self.count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


INLINE = Workers()

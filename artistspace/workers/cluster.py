"""Workers on a Dask cluster. Dask schedules and retries; this hands it tasks and watches for loss.

Workers use the workspace's files where they can see them. All else goes straight between this process and
the workers, so the scheduler sees only names.
"""

import io
import logging
import pickle
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import dask
from distributed import Client, KilledWorker, WorkerPlugin

from artistspace.common.code_stamp import code_stamp
from artistspace.common.errors import ArtistspaceError
from artistspace.common.workers import OutOfReach, Result, Workers
from artistspace.workers.memory import keep_freed_memory, return_freed_memory

CONNECT_SECONDS = 5
NO_WORKERS_SECONDS = 10  # long enough for a nanny to restart its worker
_SMALL_CALL_BYTES = 10_000  # cheaper for the scheduler to pass on than to be told of
_PLUGIN_PREFIX = "artistspace-shared"
_RESUME = "Run the same command again to go on."

_shared_values: dict[str, Any] = {}  # filled on workers


class _SharedValue(WorkerPlugin):
    """Sends a value to each worker once. As a plugin, it also reaches workers that join later."""

    def __init__(self, name: str, value: Any) -> None:
        self.name = name
        self._pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def setup(self, worker: Any) -> None:
        _shared_values[self.name] = pickle.loads(self._pickled)
        del self._pickled

    def teardown(self, worker: Any) -> None:
        _shared_values.pop(self.name, None)


class _KeptMemory(WorkerPlugin):
    """Makes workers keep freed memory. Dask's default, to return it at once, doubles our tasks' time."""

    def setup(self, worker: Any) -> None:
        keep_freed_memory()

    def teardown(self, worker: Any) -> None:
        return_freed_memory()


class _Handle:
    def __init__(self, name: str) -> None:
        self.name = name

    def __reduce__(self) -> tuple[Callable[[str], Any], tuple[str]]:
        return _shared_value, (self.name,)


def _shared_value(name: str) -> Any:
    return _shared_values[name]


def _other_version(where: str, theirs: object, ours: str) -> ArtistspaceError:
    has = f"artistspace {theirs}" if isinstance(theirs, str) else "no usable artistspace"
    return ArtistspaceError(f"{where} has {has}, and this machine has {ours}. Install the same everywhere.")


def _run(stamp: str, pickled_call: bytes) -> Any:
    """Run one task. It arrives pickled, or Dask would inspect every page among its arguments."""
    if stamp != code_stamp():
        raise _other_version("A worker", code_stamp(), stamp)
    task, arguments = pickle.loads(pickled_call)
    return task(*arguments)


class _Packer(pickle.Pickler):
    """Pickles what is `OnDisk` with the method named `how`."""

    def __init__(self, file: io.BytesIO, how: str) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._how = how

    def reducer_override(self, value: Any) -> Any:
        method = getattr(type(value), self._how, None)
        return method(value) if method else NotImplemented


def _packed(call: object, how: str) -> bytes:
    _Packer(file := io.BytesIO(), how).dump(call)
    return file.getvalue()


def _abandoned_plugins(dask_scheduler: Any, leaving: str) -> list[str]:
    present = set(dask_scheduler.clients) - {leaving}
    names = [name for name in dask_scheduler.worker_plugins if name.startswith(_PLUGIN_PREFIX)]
    return [name for name in names if name.split("/")[1] not in present]


class _DaskWorkers(Workers):
    def __init__(self, client: Client) -> None:
        self._client = client
        self._address = client.scheduler.address
        self._running: dict[Future, str] = {}  # with the worker that each was meant for
        self._remote: set[Any] = set()
        self._apart: set[str] = set()  # the workers that do not share our files
        self._closed = threading.Event()
        self._failure: ArtistspaceError | None = None
        self._check_cluster()
        self._drop_plugins(leaving="")
        client.register_plugin(_KeptMemory(), name=self._plugin_name())
        self._threads: dict[str, int] = client.nthreads()
        self.count = sum(self._threads.values())
        threading.Thread(target=self._watch, daemon=True).start()

    def _check_cluster(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise self._no_workers() from None
        for worker, stamp in self._client.run(code_stamp, on_error="return").items():
            if stamp != code_stamp():
                raise _other_version(f"The worker {worker}", stamp, code_stamp())
        try:
            self._client.run_on_scheduler(code_stamp)
        except ImportError as error:
            raise _other_version("The scheduler", error, code_stamp()) from None

    def _no_workers(self) -> ArtistspaceError:
        return ArtistspaceError(
            f"The cluster has no workers. Start some with: dask worker {self._address} --nthreads 1"
        )

    def lost_scheduler(self) -> ArtistspaceError:
        return self._failure or ArtistspaceError(f"Lost the scheduler at {self._address}. {_RESUME}")

    @property
    def is_connected(self) -> bool:
        return self._client.status == "running"

    def submit(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        if self._failure or not self.is_connected:
            raise self.lost_scheduler()
        future: Future[Result] = Future()
        threads, loads = self._threads, Counter(list(self._running.values()))
        self._running[future] = worker = min(threads, key=lambda each: loads[each] / threads[each])
        threading.Thread(target=self._settle, args=[future, (task, arguments), worker], daemon=True).start()
        return future

    def _settle(self, future: Future, call: object, worker: str) -> None:
        with suppress(InvalidStateError):  # cancelled, or failed by the watcher
            try:
                result = self._call_either_way(call, worker)
                del self._running[future]  # before the caller hears of it, and picks a worker for the next
                future.set_result(result)
            except CancelledError:
                future.set_exception(self.lost_scheduler())
            except KilledWorker:
                problem = "One batch killed several workers in turn, perhaps for lack of memory."
                future.set_exception(ArtistspaceError(f"{problem} Raise their --memory-limit."))
            except Exception as error:
                future.set_exception(error)
        self._running.pop(future, None)

    def _call_either_way(self, call: object, worker: str) -> Any:
        if worker not in self._apart:
            try:
                return self._call(_packed(call, "by_path"), worker)
            except OutOfReach:
                self._apart.add(worker)
        return self._call(_packed(call, "by_value"), worker)

    def _call(self, call: bytes, worker: str) -> Any:
        """What was sent to a worker dies with it. It then goes to the scheduler, which retries."""
        if len(call) > _SMALL_CALL_BYTES and (sent := self._send(call, worker)):
            with suppress(CancelledError, KilledWorker):
                return self._result(sent, worker)
        return self._result(call, worker)

    def _send(self, call: bytes, worker: str) -> Any:
        """None if the worker is gone, or has paused for lack of memory."""
        with suppress(OSError, KeyError):
            return self._client.scatter(call, workers=[worker], direct=True, hash=False, timeout=1)
        return None

    def _result(self, call: Any, worker: str) -> Any:
        if self._closed.is_set():
            raise CancelledError
        key = f"artistspace-{secrets.token_hex(16)}"
        remote = self._client.submit(
            _run, code_stamp(), call, key=key, workers=worker, allow_other_workers=True
        )
        self._remote.add(remote)
        try:
            return self._client.gather(remote, direct=True)
        finally:
            self._remote.discard(remote)
            remote.release()

    def share(self, value: Any) -> _Handle:
        name = self._plugin_name()
        self._client.register_plugin(_SharedValue(name, value), name=name)
        return _Handle(name)

    def _plugin_name(self) -> str:
        return f"{_PLUGIN_PREFIX}/{self._client.id}/{secrets.token_hex(8)}"

    def _watch(self) -> None:
        """Fail the running tasks once the scheduler or all workers are gone. Dask would wait for ever."""
        last_seen = time.monotonic()
        while not self._failure and not self._closed.wait(1):
            try:
                threads = self._client.sync(self._client.scheduler.ncores, callback_timeout=60)
            except Exception:  # Dask has many ways to say that the connection is gone
                self._failure = self.lost_scheduler()
                break
            if threads:
                self._threads, self.count, last_seen = threads, sum(threads.values()), time.monotonic()
            elif time.monotonic() - last_seen > NO_WORKERS_SECONDS:
                self._failure = self._no_workers()
        for future in list(self._running):
            with suppress(InvalidStateError):
                future.set_exception(self.lost_scheduler())

    def _drop_plugins(self, leaving: str) -> None:
        """Unregister the plugins of the client `leaving`, and of clients that were killed."""
        for name in self._client.run_on_scheduler(_abandoned_plugins, leaving=leaving):
            self._client.unregister_worker_plugin(name)

    def close(self) -> None:
        self._closed.set()
        if self.is_connected:
            with suppress(OSError):
                self._client.cancel(list(self._remote))
                self._drop_plugins(leaving=self._client.id)


@contextmanager
def _own_client(address: str) -> Iterator[Client]:
    log = logging.getLogger("distributed")
    level = log.level
    log.setLevel(logging.CRITICAL + 1)  # it logs tracebacks of what we report in one line
    with ExitStack() as closing:
        closing.callback(log.setLevel, level)
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ArtistspaceError(
                f"No Dask scheduler answers at {address}. Check the address, or start one: dask scheduler"
            ) from error
        closing.callback(client.close)
        yield client


@contextmanager
def dask_workers(scheduler: "str | Client") -> Iterator[Workers]:
    """`scheduler` is an address, or a client of the caller's, which stays open."""
    with ExitStack() as closing:
        client = closing.enter_context(_own_client(scheduler)) if isinstance(scheduler, str) else scheduler
        closing.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}))
        workers = _DaskWorkers(client)
        closing.callback(workers.close)
        try:
            yield workers
        except Exception as error:
            if workers.is_connected or isinstance(error, ArtistspaceError):
                raise
            raise workers.lost_scheduler() from error

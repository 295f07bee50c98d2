"""Updating the index from the page store."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from artistspace.common.progress import Progress, ignore
from artistspace.common.workers import INLINE, Workers
from artistspace.crawler.store.batches import PageBatch
from artistspace.crawler.store.copies import settle
from artistspace.crawler.store.pages import body_sizes
from artistspace.crawler.store.store import Store
from artistspace.indexer.checksums import DamagedIndex
from artistspace.indexer.extraction.extract import EXTRACTOR_VERSION, TextMode
from artistspace.indexer.freshness import listed_digests
from artistspace.indexer.manifest import Manifest
from artistspace.indexer.segment import NewSegment
from artistspace.indexer.whoosh_format.postings import DOCUMENT_LIMIT
from artistspace.indexer.writing.building import index_pages, merge_segments
from artistspace.indexer.writing.inbox import Inbox, deliver
from artistspace.indexer.writing.merge_policy import next_merge
from artistspace.indexer.writing.segment_set import DIGEST_BITS, SegmentSet, copy_keys, is_among

# The `_weights` of a task's pages.
LEAST_TASK_BYTES, MOST_TASK_BYTES = 500_000, 16_000_000
PUBLISH_SECONDS = 2.0
_POLL_SECONDS = 0.05
_WEIGHED_AT_ONCE = 200
# Beside a crawl, a smaller batch waits up to a second for more pages, to avoid tiny segments.
_SMALLEST_BATCH = 50
# Looking at the store and publishing cost more as the index grows; they get this share of the time.
_UPKEEP_SHARE = 0.05


@dataclass(frozen=True)
class IndexSummary:
    """`indexed` pages were read in this update, and `removed` ones are no longer listed.

    `mended` names the files that were found damaged, and made again.
    """

    pages: int
    indexed: int
    removed: int
    segments: int
    mended: tuple[str, ...] = ()


def update_index(
    folder: Path,
    store_path: Path,
    *,
    text_mode: TextMode = "main",
    rebuild: bool = False,
    check: bool = False,
    workers: Workers = INLINE,
    progress: Progress = ignore,
    until: threading.Event | None = None,
) -> IndexSummary:
    """Index the listed pages that are new or changed, and drop the rest. The caller holds the writer's lock.

    With `until`, go on indexing pages as they are stored, and finish once the event is set. With `check`,
    read all of every segment first.
    """
    if until is not None:
        workers.warm_up(index_pages.__module__)
    with Store(store_path) as store:
        segment_set = SegmentSet(
            folder, Manifest("", text_mode, EXTRACTOR_VERSION, store.identity, []), rebuild, check
        )
        try:
            with segment_set.open_inbox() as inbox:
                return _Update(segment_set, inbox, store, text_mode, workers).run(progress, until)
        except BaseException:
            # Closing the workers ends their tasks. loky cannot close over one that is cancelled.
            segment_set.tidy()
            raise


def _weights(store: Store, keys: NDArray) -> Iterator[int]:
    """Stored bytes. Markup counts less, since it yields less text and fuller segments are cheaper."""
    for start in range(0, len(keys), _WEIGHED_AT_ONCE):
        pages = keys[start : start + _WEIGHED_AT_ONCE] >> DIGEST_BITS
        yield from [size if is_plain else size // 3 for size, is_plain in body_sizes(store, pages.tolist())]


class _Periodic:
    """Times recurring work. The interval grows so that the work takes at most `_UPKEEP_SHARE` of the time."""

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._due = time.monotonic() + interval

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def __enter__(self) -> None:
        self._began = time.thread_time()

    def __exit__(self, *_error: object) -> None:
        self._due = time.monotonic() + max(self._interval, (time.thread_time() - self._began) / _UPKEEP_SHARE)


class _Task(NamedTuple):
    keys: NDArray
    merged: list[str]
    began: float


class _Update:
    def __init__(
        self, segment_set: SegmentSet, inbox: Inbox, store: Store, text_mode: TextMode, workers: Workers
    ) -> None:
        self._segment_set, self._inbox, self._store = segment_set, inbox, store
        self._text_mode, self._workers = text_mode, workers
        self._running: dict[Future[list[NewSegment]], _Task] = {}
        self._listed = self._waiting = np.empty(0, int)
        self._comparing, self._saving = _Periodic(_POLL_SECONDS), _Periodic(PUBLISH_SECONDS)
        self._gathering = _Periodic(PUBLISH_SECONDS / 2)
        self._indexed = 0
        self._pages_a_second = 0.0  # in the last task that ended
        self._is_following = False
        self._is_single_task = True  # true while one task covers all the waiting work

    def run(self, progress: Progress, until: threading.Event | None) -> IndexSummary:
        pages_before = self._segment_set.live_keys() >> DIGEST_BITS
        self._is_following = until is not None and not until.is_set()
        self._is_single_task = until is None
        self._compare()
        while self._start_tasks() or self._is_following:
            self._report(progress)
            self._finish_tasks(until)
            if self._saving.is_due:
                self._save()
            if until is not None and self._is_following:
                self._is_following = not until.is_set()
                if not self._is_following or (self._comparing.is_due and self._has_room()):
                    self._compare()
        self._report(progress)
        self._segment_set.publish()
        removed = np.count_nonzero(~is_among(pages_before, self._listed >> DIGEST_BITS))
        return IndexSummary(
            len(self._listed),
            self._indexed,
            int(removed),
            len(self._segment_set.segments),
            tuple(self._segment_set.damaged),
        )

    def _report(self, progress: Progress) -> None:
        left = len(self._waiting) + sum(len(task.keys) for task in self._running.values())
        if self._indexed or left or self._is_following:
            progress("Indexing pages", self._indexed, None if self._is_following else self._indexed + left)

    def _compare(self) -> None:
        """Compare the index with the store."""
        with self._comparing:
            self._listed = copy_keys(*listed_digests(self._store))
            self._segment_set.prune(self._listed)
            known = np.concatenate(
                [self._segment_set.live_keys(), *(task.keys for task in self._running.values())]
            )
            self._waiting = self._listed[~is_among(self._listed, np.sort(known))]

    def _save(self) -> None:
        with self._saving:
            self._segment_set.prune(self._listed)
            self._segment_set.save_progress()

    def _has_room(self) -> bool:
        return len(self._running) < self._workers.count

    def _start_tasks(self) -> bool:
        """Start what tasks there is room for, and return whether any is running."""
        if not (len(self._waiting) or self._running or self._is_following):
            self._segment_set.prune(self._listed)
        while self._has_room() and (self._start_merge() or self._start_pages()):
            pass
        return bool(self._running)

    def _start_merge(self) -> bool:
        busy = {name for task in self._running.values() for name in task.merged}
        names = next_merge([each for name, each in self._segment_set.segments.items() if name not in busy])
        if names:
            self._submit(merge_segments, list(map(self._segment_set.open, names)), np.empty(0, int), names)
        return bool(names)

    def _start_pages(self) -> bool:
        if len(self._waiting) < (_SMALLEST_BATCH if self._is_following and not self._gathering.is_due else 1):
            return False
        with self._gathering:
            keys = self._take_pages()
        is_settled = not self._is_following and settle(self._store)
        pages = PageBatch(self._store.path.absolute(), (keys >> DIGEST_BITS).tolist(), is_settled)
        self._submit(partial(index_pages, mode=self._text_mode), pages, keys, [])
        return True

    def _submit(
        self, build: Callable[[Any], list[NewSegment]], source: object, keys: NDArray, merged: list[str]
    ) -> None:
        self._is_single_task &= not len(self._waiting)
        work, task = partial(deliver, self._inbox, build), _Task(keys, merged, time.monotonic())
        if self._is_single_task:
            # `map` runs a single item in this process, where `submit` would start a pool for it.
            self._running[INLINE.submit(next, self._workers.map(work, [source]))] = task
        else:
            self._running[self._workers.submit(work, source)] = task

    def _take_pages(self) -> NDArray:
        """An equal share of what waits and what the other workers have yet to do, within the limits."""
        now, rate = time.monotonic(), self._pages_a_second
        unfinished = sum(
            max(len(task.keys) - rate * (now - task.began), 0) for task in self._running.values()
        )
        share = (len(self._waiting) + unfinished) / self._workers.count
        size = taken = 0
        for weight in _weights(self._store, self._waiting[:DOCUMENT_LIMIT]):
            size, taken = size + weight, taken + 1
            if size >= (LEAST_TASK_BYTES if taken >= share else MOST_TASK_BYTES):
                break
        keys, self._waiting = self._waiting[:taken], self._waiting[taken:]
        return keys

    def _finish_tasks(self, until: threading.Event | None) -> None:
        if until is not None and not self._running:
            until.wait(_POLL_SECONDS)
        for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
            task = self._running.pop(future)
            try:
                self._segment_set.add(future.result(), self._inbox, task.merged)
            except DamagedIndex as damage:
                self._segment_set.drop_damaged(damage.args[0])
                self._compare()
                continue
            self._indexed += len(task.keys)
            if not task.merged:
                self._pages_a_second = len(task.keys) / max(time.monotonic() - task.began, 1e-3)

"""Stored pages as a task's argument, which the worker reads for itself."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from artistspace.common.workers import OutOfReach, Recipe
from artistspace.crawler.store.pages import RawPage, read_pages
from artistspace.crawler.store.store import Store


@dataclass(frozen=True)
class PageBatch:
    """SQLite's log does not work between machines. Another one therefore reads the main file alone, which
    is right only if that holds everything and no page is being written: `is_settled`.
    """

    store: Path
    page_ids: list[int]
    is_settled: bool
    is_frozen: bool = False

    def __iter__(self) -> Iterator[RawPage]:
        with Store(self.store, self.is_frozen) as store:
            yield from read_pages(store, self.page_ids)

    def by_path(self) -> Recipe:
        return (_reached, (self.store, self.page_ids)) if self.is_settled else self.by_value()

    def by_value(self) -> Recipe:
        return list, (list(self),)


def _reached(store: Path, page_ids: list[int]) -> PageBatch:
    if not os.access(store, os.R_OK):
        raise OutOfReach
    return PageBatch(store, page_ids, is_settled=True, is_frozen=True)

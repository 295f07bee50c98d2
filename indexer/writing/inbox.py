"""Where workers leave new segments, so that these need not pass through the coordinator."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from artistspace.common.workers import OutOfReach, Recipe
from artistspace.indexer.segment import NewSegment


class Inbox(NamedTuple):
    """A folder with a name of its own, so a worker that sees it sees this very index."""

    path: Path

    def by_path(self) -> Recipe:
        return _reached, (self.path,)

    def by_value(self) -> Recipe:
        return type(None), ()

    def put(self, segment: NewSegment) -> NewSegment:
        """Returns the segment without its data."""
        (self.path / segment.entry.file).write_bytes(segment.data)
        return segment._replace(data=b"")


def _reached(path: Path) -> Inbox:
    if not os.access(path, os.W_OK):
        raise OutOfReach
    return Inbox(path)


def deliver(inbox: Inbox | None, build: Callable[[Any], list[NewSegment]], source: Any) -> list[NewSegment]:
    return [inbox.put(segment) if inbox else segment for segment in build(source)]

"""The writer's view of the index's folder: which segments it holds, and publishing them."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from artistspace.common.errors import InputError
from artistspace.indexer.checksums import DamagedIndex
from artistspace.indexer.manifest import (
    SEGMENT_PREFIX,
    Manifest,
    SegmentEntry,
    has_manifest,
    latest_number,
    published,
    read_manifest,
)
from artistspace.indexer.segment import NewSegment, Segment
from artistspace.indexer.whoosh_format.names import contents_file, contents_number, segment_file
from artistspace.indexer.writing.inbox import Inbox

_INBOX = ".artistspace-inbox-"
_DRAFT = ".artistspace-draft"
_CHECKPOINT = ".artistspace-rebuild"
_SEGMENT_NAME = SEGMENT_PREFIX + "[0-9a-f]{16}"
_OUR_SEGMENT = re.compile(segment_file(_SEGMENT_NAME).replace(".", r"\."))
DIGEST_BITS = 32


def copy_keys(page_ids: NDArray, digests: NDArray) -> NDArray:
    """One number for each stored copy of a page, which sorts by page."""
    return page_ids << DIGEST_BITS | digests


class LiveSegment:
    """A segment with its deletions so far. `documents` and `text_bytes` count what is not deleted."""

    def __init__(self, segment: Segment) -> None:
        self.entry = segment.entry
        self.keys = copy_keys(segment.numbers("page_ids"), segment.numbers("digests"))
        self._sizes = segment.numbers("text_bytes")
        self.live = np.ones(self.entry.documents, bool)
        self.delete(self.entry.deleted)

    def delete(self, numbers: NDArray | list[int]) -> None:
        self.live[numbers] = False
        self.documents, self.text_bytes = (
            int(self.live.sum()),
            self.entry.text_bytes - int(self._sizes[~self.live].sum()),
        )

    def current_entry(self) -> SegmentEntry:
        return replace(self.entry, deleted=np.flatnonzero(~self.live).tolist())


class SegmentSet:
    """The segments of the next publication: the published ones, or none if the settings have changed.

    During a rebuild the old index answers until `publish`, and progress is saved in a checkpoint.
    """

    def __init__(self, folder: Path, settings: Manifest, rebuild: bool, check: bool = False) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError.at(folder, None, "this is a file, where the index belongs. Move it away.")
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._settings = folder, settings
        self.segments: dict[str, LiveSegment] = {}
        self._unsynced: set[str] = set()
        self.damaged: list[str] = []
        start = published(folder)
        if start is None:
            _refuse_other_index(folder)
            if (number := latest_number(folder)) >= 0:
                self.damaged.append(contents_file(number))
        self.is_rebuilding = start is not None and (rebuild or not self._fits(start))
        if self.is_rebuilding:
            start = read_manifest(folder / _CHECKPOINT)
        else:
            (folder / _CHECKPOINT).unlink(missing_ok=True)
        self.has_changed = start is None or self.is_rebuilding
        for entry in start.segments if start and self._fits(start) else []:
            try:
                segment = Segment.open(folder, entry)
                if check:
                    segment.check()
                self.segments[entry.name] = LiveSegment(segment)
            except DamagedIndex:
                self.drop_damaged(entry.file)
        self.tidy()

    def _fits(self, manifest: Manifest) -> bool:
        return replace(manifest, generation="", segments=[]) == self._settings

    def drop_damaged(self, file: str) -> None:
        """Its pages are then missing from the set, and so are indexed again."""
        self.segments = {name: each for name, each in self.segments.items() if each.entry.file != file}
        self.damaged.append(file)
        self.has_changed = True

    @contextmanager
    def open_inbox(self) -> Iterator[Inbox]:
        inbox = Inbox(self.folder.absolute() / f"{_INBOX}{secrets.token_hex(8)}")
        for left in self.folder.glob(f"{_INBOX}*"):  # by a killed writer
            shutil.rmtree(left, ignore_errors=True)
        inbox.path.mkdir()
        try:
            yield inbox
        finally:
            shutil.rmtree(inbox.path, ignore_errors=True)

    def add(self, new: Iterable[NewSegment], inbox: Inbox, replacing: Iterable[str] = ()) -> None:
        for segment in new:
            entry = (inbox.put(segment) if segment.data else segment).entry
            (inbox.path / entry.file).replace(self.folder / entry.file)
            self._unsynced.add(entry.file)
            self.segments[entry.name] = LiveSegment(Segment.open(self.folder, entry))
            self.has_changed = True
        for name in replacing:
            self.segments.pop(name, None)

    def open(self, name: str) -> Segment:
        return Segment.open(self.folder, self.segments[name].current_entry())

    def live_keys(self) -> NDArray:
        return np.concatenate([np.empty(0, int), *(each.keys[each.live] for each in self.segments.values())])

    def prune(self, listed: NDArray) -> None:
        """Keep one document for each page of `listed`: that copy, or until it is indexed, another."""
        keys = self.live_keys()
        pages = keys >> DIGEST_BITS
        order = np.lexsort([keys, is_among(keys, listed), pages])
        keep = np.empty(len(keys), bool)
        keep[order] = np.diff(pages[order], append=-1) != 0
        keep &= is_among(pages, listed >> DIGEST_BITS)
        self.has_changed |= not keep.all()
        for name, segment in list(self.segments.items()):
            kept, keep = keep[: segment.documents], keep[segment.documents :]
            segment.delete(np.flatnonzero(segment.live)[~kept])
            if not segment.documents:
                del self.segments[name]

    def save_progress(self) -> None:
        if self.is_rebuilding:
            self._write(_CHECKPOINT, self._manifest().appended_to(b""))
            self.tidy()
        else:
            self.publish()

    def publish(self) -> None:
        if not self.has_changed:
            return
        # Imported late: an update that finds nothing to do has no use for Whoosh.
        from artistspace.indexer.whoosh_format.contents import describe_segment, write_contents

        manifest, number = self._manifest(), latest_number(self.folder) + 1
        segments = [describe_segment(e.name, e.documents, e.words, e.deleted) for e in manifest.segments]
        self._write(contents_file(number), manifest.appended_to(write_contents(number, segments)))
        (self.folder / _CHECKPOINT).unlink(missing_ok=True)
        self.has_changed = self.is_rebuilding = False
        self.tidy()

    def _manifest(self) -> Manifest:
        entries = [segment.current_entry() for segment in self.segments.values()]
        return replace(self._settings, generation=secrets.token_hex(8), segments=entries)

    def _write(self, name: str, data: bytes) -> None:
        """The file appears only once it, and the segments that it names, would survive a power cut."""
        (self.folder / _DRAFT).write_bytes(data)
        in_use = {segment.entry.file for segment in self.segments.values()}
        for unsynced in [*self._unsynced & in_use, _DRAFT]:
            # Only Windows needs the right to write, which a file from another user's worker may not give.
            with (self.folder / unsynced).open("r+b" if os.name == "nt" else "rb") as file:
                os.fsync(file.fileno())
        self._unsynced.clear()
        (self.folder / _DRAFT).replace(self.folder / name)

    def tidy(self) -> None:
        """Delete the files of ours that are neither published nor in the checkpoint."""
        latest = latest_number(self.folder)
        # Found by name, since a table that stock Whoosh has written uses our segments too.
        tables = [self.folder / contents_file(latest), self.folder / _CHECKPOINT]
        named = b"".join(table.read_bytes() for table in tables if table.is_file())
        needed = {segment_file(name.decode()) for name in re.findall(_SEGMENT_NAME.encode(), named)}
        for path in self.folder.iterdir():
            is_old_contents = contents_number(path.name) not in (None, latest) and has_manifest(path)
            is_old_segment = _OUR_SEGMENT.fullmatch(path.name) and path.name not in needed
            if is_old_contents or is_old_segment or path.name == _DRAFT:
                with suppress(PermissionError):  # Windows keeps a file that a reader has open
                    path.unlink()


def _refuse_other_index(folder: Path) -> None:
    """Our table of contents would hide theirs, and Whoosh's next commit would delete their segments."""
    table = folder / contents_file(latest_number(folder))
    if table.is_file() and not any(_OUR_SEGMENT.fullmatch(path.name) for path in folder.iterdir()):
        from artistspace.indexer.whoosh_format.contents import has_other_schema

        if has_other_schema(table.read_bytes()):
            raise InputError.at(folder, None, "this holds another program's Whoosh index. Move it away.")


def is_among(values: NDArray, ordered: NDArray) -> NDArray:
    return np.append(ordered, -1)[np.searchsorted(ordered, values)] == values

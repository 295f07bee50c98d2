"""Keeping pages.sqlite fit to be copied, and making backups of it."""

import mmap
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from artistspace.common.errors import ArtistspaceError, InputError
from artistspace.common.files import PathLike, check_target, whole_file
from artistspace.crawler.store.schema import APPLICATION_ID
from artistspace.crawler.store.store import PREVIOUS_REVISION, Store

CHECKPOINT_SECONDS = 0.5
# A checkpoint holds the writer up while it waits for readers, so it soon gives up until the next one.
_READER_WAIT_SECONDS = 0.25


def _log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def has_log(path: Path) -> bool:
    """Whether the write-ahead log beside the store at `path` holds anything."""
    with suppress(FileNotFoundError):
        return _log_of(path).stat().st_size > 0
    return False


@contextmanager
def checkpointing(path: Path) -> Iterator[None]:
    """While the block runs, move what is committed from the write-ahead log into the main file."""
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(CHECKPOINT_SECONDS):
            if has_log(path):
                # A full disk is the writer's to report.
                with suppress(sqlite3.Error), closing(sqlite3.connect(path, _READER_WAIT_SECONDS)) as db:
                    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    thread = threading.Thread(target=repeat, name="checkpoints", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def settle(store: Store) -> bool:
    """Move the log into the main file, and return whether all of it went. A long reader prevents that."""
    is_busy, logged, moved = store.db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    return not is_busy and logged == moved


def back_up(store: Store, path: PathLike) -> None:
    """Write the store as it is at one moment, whatever a writer does meanwhile."""
    target, own = check_target(path), store.path.resolve()
    if target.parent == own.parent and target.name in (own.name, f"{own.name}-wal", f"{own.name}-shm"):
        raise InputError.at(path, None, "this is the store itself. Name another file.")
    if has_log(target):
        raise InputError.at(path, None, "this database is in use, or was not closed. Name another file.")
    if target.is_file() and target.stat().st_size and not _is_store(target):
        raise InputError.at(path, None, "this file is no earlier backup, and would be lost. Name another.")
    with whole_file(target) as draft, closing(sqlite3.connect(draft.name)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        store.db.backup(copy)
        if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise InputError.at(store.path, None, "this file is damaged, so no backup was written.")


def _main_file(path: Path) -> closing[sqlite3.Connection]:
    """Opened without its log, and without making any file beside it."""
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True))


def _is_store(path: Path) -> bool:
    with _main_file(path) as db:
        try:
            return db.execute("PRAGMA application_id").fetchone() == (APPLICATION_ID,)
        except sqlite3.DatabaseError:
            return False


def check_log_is_its_own(path: Path) -> None:
    """Refuse a backup that was put back beside a killed command's log, which SQLite would mix into it.

    Each transaction writes the revision before it too, so the log of this file names the file's revision.
    No other connection of this process may be open: closing the file here would release its locks.
    """
    with _main_file(path) as db:
        try:
            (revision,) = db.execute("SELECT value FROM settings WHERE name = 'revision'").fetchone()
        except sqlite3.DatabaseError:  # cut off in a checkpoint, which the log completes
            return
    with (
        suppress(FileNotFoundError, ValueError),  # a reader has just emptied the log
        _log_of(path).open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log,
    ):
        if log.find(PREVIOUS_REVISION.encode()) < 0 or log.find(revision.encode()) >= 0:
            return
        problem = f"a killed command left this for the {path.name} that has since been replaced."
        raise ArtistspaceError(f"{_log_of(path)}: {problem} Delete it to use the present one.")

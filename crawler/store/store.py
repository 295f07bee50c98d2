"""Opening pages.sqlite, its transactions and its settings."""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from artistspace.common.errors import ArtistspaceError, InputError
from artistspace.crawler.store import migrations
from artistspace.crawler.store.schema import APPLICATION_ID, SCHEMA_VERSION, VERSION_1

PREVIOUS_REVISION = "previous revision"


def _create(path: Path) -> None:
    """The file appears whole, since a server may already be looking for it."""
    draft = path.with_name(f".{path.name}.part")
    for leftover in draft, Path(f"{draft}-journal"), Path(f"{path}-wal"), Path(f"{path}-shm"):
        leftover.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft, isolation_level=None)) as db:
        db.executescript(f"""
            PRAGMA page_size = 16384;
            BEGIN; {VERSION_1}
            INSERT INTO settings VALUES ('identity', '"{secrets.token_hex(8)}"'), ('revision', '""');
            PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 1""")
        migrations.upgrade(db)
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")
    draft.replace(path)


def check_not_empty(path: Path) -> None:
    """SQLite takes an empty file for a new database, but it is what a failed copy leaves."""
    if not path.stat().st_size:
        raise InputError.at(
            path, None, "this file is empty. Put a backup in its place; nothing else has been touched."
        )


class Store:
    """One connection to the page store. Each thread opens its own.

    A store of an earlier version reads as a current one, and is upgraded before anything is written.
    `is_frozen` promises that the main file has everything and no page will change, and reads without locks.
    """

    def __init__(self, path: Path, is_frozen: bool = False) -> None:
        self.path = path
        if not path.exists():
            _create(path)
        check_not_empty(path)
        # Even to read, SQLite makes files beside the store, unless it knows that nothing can change.
        is_frozen |= not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
        address = f"{path.absolute().as_uri()}?immutable=1" if is_frozen else path
        self.db = sqlite3.connect(address, timeout=60, isolation_level=None, uri=is_frozen)
        try:
            self._is_outdated = self._version() < SCHEMA_VERSION
            if self._is_outdated:
                migrations.show_as_current(self.db)
            self.db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")
        except BaseException:
            self.db.close()
            raise

    def _version(self) -> int:
        application, version = self.db.execute(
            "SELECT * FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != APPLICATION_ID:
            raise ArtistspaceError(f"{self.path} belongs to another program. Choose another workspace.")
        if version > SCHEMA_VERSION:
            raise ArtistspaceError(
                f"{self.path} has schema version {version}, and this artistspace reads up to version "
                f"{SCHEMA_VERSION}. Upgrade artistspace."
            )
        return version

    def upgrade(self) -> None:
        """Bring the file to the current version in one transaction, so a kill leaves it old or new."""
        if self._is_outdated:
            self.db.execute("BEGIN IMMEDIATE")
            with self.db:
                migrations.upgrade(self.db)
            self._is_outdated = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make all of the block's changes or none. An inner block joins the outer one."""
        if self.db.in_transaction:
            yield
            return
        self.upgrade()
        changes_before = self.db.total_changes
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield
            if self.db.total_changes != changes_before:
                self.remember(PREVIOUS_REVISION, self.revision)
                self.remember("revision", secrets.token_hex(8))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Let the block's queries see one state of the store, whatever a writer does meanwhile."""
        self.db.execute("SAVEPOINT reading")
        try:
            yield
        finally:
            self.db.execute("RELEASE reading")

    @property
    def revision(self) -> str:
        """Differs after every transaction that changed something."""
        return self.setting("revision")

    @property
    def identity(self) -> str:
        """Tells this store from another that later replaces it."""
        return self.setting("identity")

    def setting(self, name: str, default: Any = None) -> Any:
        row = self.db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def remember(self, name: str, value: Any) -> None:
        if value != self.setting(name):
            self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])

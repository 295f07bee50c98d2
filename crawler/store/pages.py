"""Writing and reading the bodies of pages."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from isal import isal_zlib

from artistspace.common.errors import InputError
from artistspace.crawler.store.migrations import copy_digest
from artistspace.crawler.store.store import Store

PAGE_LIMIT = 10_000_000
TOO_LARGE = f"too large: over the limit of {PAGE_LIMIT // 1_000_000} MB"
PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "")
REDIRECT_LIMIT = 10
PLAIN_TEXT = "text/plain; charset=utf-8"
GZIP_WINDOW = 31


class Body(NamedTuple):
    """A page as it arrived. `title` is set only where it came apart from the bytes."""

    data: bytes
    content_type: str
    compression: str = "gzip"
    title: str = ""
    final_url: str = ""
    etag: str = ""
    last_modified: str = ""

    @classmethod
    def of(cls, content: bytes, content_type: str, **details: str) -> "Body":
        return cls(isal_zlib.compress(content, 1, GZIP_WINDOW), content_type, **details)

    def content(self) -> bytes:
        if self.compression != "gzip":
            return self.data
        stated_size = int.from_bytes(self.data[-4:], "little")  # spares growing the buffer
        return isal_zlib.decompress(self.data, GZIP_WINDOW, min(stated_size, PAGE_LIMIT) + 1)


class RawPage(NamedTuple):
    page_id: int
    digest: int
    url: str
    body: Body
    fetched_at: float


_BODY_COLUMNS = ", ".join(Body._fields)
_DIGEST = "ifnull(digest, body)"  # a store of version 1 has none, and its index goes by the ids of bodies


def known_page_id(store: Store, url: str) -> int | None:
    row = store.db.execute("SELECT id FROM pages WHERE url = ?", [url]).fetchone()
    return row[0] if row else None


def page_id(store: Store, url: str) -> int:
    """The id of `url`, which is added as pending if it is new."""
    add = "INSERT INTO pages (url) VALUES (?)"
    return known_page_id(store, url) or store.db.execute(add, [url]).lastrowid or 0


def page_urls(store: Store, page_ids: Iterable[int]) -> list[str]:
    return [store.db.execute("SELECT url FROM pages WHERE id = ?", [page]).fetchone()[0] for page in page_ids]


def save_body(store: Store, page: int, body: Body, fetched_at: float | None = None) -> None:
    """Make `body` the stored copy of `page`. An unchanged copy is not written again."""
    fetched_at = fetched_at or time.time()
    url, body_id, *stored = store.db.execute(
        "SELECT url, body, data, content_type, title FROM pages LEFT JOIN bodies ON bodies.id = body "
        "WHERE pages.id = ?",
        [page],
    ).fetchone()
    if stored == [body.data, body.content_type, body.title]:
        store.db.execute(
            "UPDATE bodies SET final_url = ?, etag = ?, last_modified = ? WHERE id = ?",
            [body.final_url, body.etag, body.last_modified, body_id],
        )
    else:
        if body_id is not None:
            store.db.execute("DELETE FROM bodies WHERE id = ?", [body_id])
        body_id = store.db.execute(
            f"INSERT INTO bodies ({_BODY_COLUMNS}, fetched_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [*body, fetched_at],
        ).lastrowid
    digest = copy_digest(url, body.final_url, body.content_type, body.title, body.data)
    store.db.execute(
        "UPDATE pages SET state = 'fetched', reason = '', checked_at = ?, body = ?, digest = ? WHERE id = ?",
        [fetched_at, body_id, digest, page],
    )


def listed_bodies(store: Store) -> Iterator[tuple[int, int]]:
    """The page id and digest of every stored page that some artist lists, by page id."""
    return store.db.execute(
        f"SELECT id, {_DIGEST} FROM pages WHERE body IS NOT NULL AND id IN (SELECT page FROM listing) "
        "ORDER BY id"
    )


def read_pages(store: Store, page_ids: Iterable[int]) -> Iterator[RawPage]:
    query = (
        f"SELECT {_DIGEST}, url, fetched_at, {_BODY_COLUMNS} FROM pages JOIN bodies ON bodies.id = body "
        "WHERE pages.id = ?"
    )
    for page in page_ids:
        for digest, url, fetched_at, *body in store.db.execute(query, [page]).fetchall():
            yield RawPage(page, digest, url, Body(*body), fetched_at)


def body_sizes(store: Store, page_ids: Sequence[int]) -> list[tuple[int, bool]]:
    """Each page's stored bytes, or 0, and whether it is plain text."""
    query = (
        "SELECT ifnull(length(data), 0), content_type IS ? FROM json_each(?) AS wanted "
        "LEFT JOIN pages ON pages.id = value LEFT JOIN bodies ON bodies.id = body"
    )
    return store.db.execute(query, [PLAIN_TEXT, json.dumps(page_ids)]).fetchall()


def stored_digests(store: Store) -> Iterator[tuple[int, int]]:
    """As `listed_bodies`, but for all stored pages, which is quicker."""
    return store.db.execute(f"SELECT id, {_DIGEST} FROM pages WHERE body IS NOT NULL ORDER BY id")


def check_bodies(store: Store) -> None:
    """Read every stored copy, and renew the digests of those that another program has edited.

    A damaged copy is refused, since the index may hold the last of its text.
    """
    edited = []
    for page in read_pages(store, [page for page, _digest in stored_digests(store)]):
        body = page.body
        digest = copy_digest(page.url, body.final_url, body.content_type, body.title, body.data)
        if digest != page.digest:
            try:
                body.content()
            except isal_zlib.error:  # type: ignore[misc]
                problem = f"the copy of {page.url[:200]} is damaged. Put a backup in its place."
                raise InputError.at(store.path, None, problem) from None
            edited.append((digest, page.page_id))
    with store.transaction():
        store.db.executemany("UPDATE pages SET digest = ? WHERE id = ?", edited)


def last_seen(store: Store, page: int) -> float:
    """When the stored copy was last known to be what its URL held."""
    query = (
        "SELECT max(fetched_at, iif(state = 'fetched', checked_at, 0)) "
        "FROM pages JOIN bodies ON bodies.id = body WHERE pages.id = ?"
    )
    return store.db.execute(query, [page]).fetchone()[0]

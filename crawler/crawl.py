"""A crawl: searching and fetching side by side, resumable at any moment."""

import asyncio
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from artistspace.common.errors import ArtistspaceError
from artistspace.common.event_loop import background_loop
from artistspace.common.progress import Notify, Progress, ignore
from artistspace.common.wording import plural
from artistspace.crawler.artists.artist import Artist
from artistspace.crawler.engines.base import ArtistQuery, Engine
from artistspace.crawler.engines.registry import open_engine
from artistspace.crawler.engines.runner import Searcher, outstanding
from artistspace.crawler.estimate import FEWEST_TO_JUDGE, NO_SEARCH, Overrun, crawl_seconds, estimate
from artistspace.crawler.fetching.client import CONNECTIONS, Client
from artistspace.crawler.fetching.fetcher import Fetcher
from artistspace.crawler.fetching.ledger import Ledger
from artistspace.crawler.fetching.slow_sites import Backlog, seconds_needed
from artistspace.crawler.replacing import PageReader, read_unchecked
from artistspace.crawler.settings import CrawlSettings, contact_advice
from artistspace.crawler.store.artists import artist_numbers
from artistspace.crawler.store.retention import delete_superseded
from artistspace.crawler.store.searches import Search, Searches
from artistspace.crawler.store.store import Store

COMMIT_INTERVAL, FORECAST_INTERVAL = 0.1, 15.0
REFRESH_MEMORY = 86_400.0


@dataclass(frozen=True)
class CrawlSummary:
    """What this run did. `problem` is one line on the searches left unfinished, or ""."""

    searched: int
    unfinished_searches: int
    search_requests: int
    fetched: int
    unchanged: int
    failed: int
    refused: int
    postponed: int
    problem: str


def crawl(
    path: Path,
    artists: Sequence[Artist],
    settings: CrawlSettings,
    *,
    search: bool = True,
    engine: Engine | None = None,
    keys: Mapping[str, str] | None = None,
    proxies: Mapping[str, str] | None = None,
    read: PageReader = read_unchecked,
    progress: Progress = ignore,
    notify: Notify = ignore,
) -> CrawlSummary:
    """Search for `artists`, who must be in the store at `path`, and fetch their pages.

    A caller that crawls in rounds gives one `engine` to all, which keeps its pace, and states the cost
    itself. The callbacks are called from another thread.
    """
    is_round = engine is not None
    if engine:
        engine.settings = settings
    elif search:
        engine = open_engine(settings, keys or {}, proxies or {})

    async def run() -> CrawlSummary:
        with Store(path) as store, closing(_scratch_database()) as scratch:
            async with Client(settings, proxies or {}, engine.own_pages if engine else "") as client:
                work = _Crawl(store, scratch, client, settings, read, progress, notify)
                return await work.run(artists, engine, is_round)

    try:
        with background_loop(CONNECTIONS) as run_on_loop:  # a thread each, as name lookups may be slow
            return run_on_loop(run())
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise
        raise ArtistspaceError(
            f"Cannot write to {path} or the temporary folder: the disk is full or failing. "
            "Free some space and repeat the command; what was stored is safe."
        ) from error


class _Crawl:
    def __init__(
        self,
        store: Store,
        scratch: sqlite3.Connection,
        client: Client,
        settings: CrawlSettings,
        read: PageReader,
        progress: Progress,
        notify: Notify,
    ) -> None:
        self._store, self._settings, self._progress, self._notify = store, settings, progress, notify
        stale_before = _stale_before(store, settings.refresh)
        self._searches = Searches(store, settings.engine, settings.top, stale_before)
        self._ledger = Ledger(store, settings, stale_before, read)
        self._fetcher = Fetcher(client, self._ledger, scratch, settings, notify)
        self._frontier = self._fetcher.frontier
        self._is_catching_up = False  # fetching what an earlier run left, so that nothing is left again
        self._overrun = Overrun(0, ignore)

    async def run(self, artists: Sequence[Artist], engine: Engine | None, is_round: bool) -> CrawlSummary:
        queries = self._plan(artists, engine, is_round)
        searcher = Searcher(engine, self._searches, self._queue, self._notify) if engine and queries else None
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._search(searcher, queries))
                revising = tasks.create_task(self._revise_estimate(searcher, len(queries)))
                await self._record_until_done(tasks.create_task(self._fetcher.run()))
                revising.cancel()
        except BaseExceptionGroup as group:
            raise _first_error(group) from None
        finally:
            self._ledger.flush()
        delete_superseded(self._store)
        return self._finish(searcher, len(queries))

    def _plan(
        self, artists: Sequence[Artist], engine: Engine | None, is_round: bool
    ) -> dict[int, ArtistQuery]:
        numbered = dict(zip(artist_numbers(self._store, artists), artists, strict=True))
        with self._store.transaction():
            queries = outstanding(self._searches, numbered, self._settings) if engine else {}
        self._frontier.add(self._ledger.wanted_by_artists(list(numbered)))
        if is_round:
            return queries
        if not queries and (left := list(self._ledger.left_earlier())):
            self._frontier.add(iter(left))
            self._is_catching_up = 2 * len(left) > self._frontier.size
        if queries or self._frontier.size:
            sites = self._backlogs()
            work = len(queries), self._frontier.size, sites
            self._notify(estimate(self._settings, engine, *work))
            stated = crawl_seconds(self._settings, engine.forecast() if engine else NO_SEARCH, *work)
            self._overrun = Overrun(stated, self._notify)
        for line in contact_advice(self._settings.contact):
            self._notify(line)
        for line in engine.advice(len(queries)) if engine and queries else []:
            self._notify(line)
        return queries

    def _backlogs(self) -> dict[str, Backlog]:
        sites = self._frontier.backlogs()
        if not self._is_catching_up:
            return sites
        measured = self._store.setting("slow sites", {})
        return {name: Backlog(site.pages, site.pages, measured.get(name, 0)) for name, site in sites.items()}

    async def _search(self, searcher: Searcher | None, queries: Mapping[int, ArtistQuery]) -> None:
        if searcher:
            await searcher.run(queries, self._progress)
        self._frontier.close()

    async def _revise_estimate(self, searcher: Searcher | None, searches: int) -> None:
        """By the pace of the searches so far, and of the sites whose pages are waiting."""
        began = time.monotonic()
        while True:
            await asyncio.sleep(FORECAST_INTERVAL)
            elapsed, searching = time.monotonic() - began, 0.0
            if searcher and searcher.completed >= FEWEST_TO_JUDGE and not self._frontier.is_closed:
                searching = elapsed * (searches / searcher.completed - 1)
            sites = self._frontier.waiting(is_all_essential=self._is_catching_up)
            self._overrun.check(elapsed, seconds_needed(sites, self._ledger.counts["fetched"], searching))

    def _queue(self, search: Search) -> None:
        self._frontier.add(self._ledger.wanted_by_search(search.artist, search.id))

    async def _record_until_done(self, fetching: asyncio.Task[None]) -> None:
        while not fetching.done():
            await asyncio.wait([fetching], timeout=COMMIT_INTERVAL)
            if not self._is_catching_up:
                self._fetcher.leave_slow_sites()
            self._ledger.flush()
            if self._frontier.size:
                self._progress("Fetching pages", self._ledger.counts.total(), self._frontier.size)

    def _finish(self, searcher: Searcher | None, searches: int) -> CrawlSummary:
        counts = self._ledger.counts
        searched, requests, problem = 0, 0, ""
        if searcher:
            searched, requests = searcher.completed, searcher.requests
        if searcher and searched < searches:
            problem = (
                f"The search is unfinished for {plural(searches - searched, 'artist')}: "
                f"{searcher.problem.rstrip('.')}. The same command goes on from here."
            )
        elif self._settings.refresh is not None:
            with self._store.transaction():
                self._store.remember("unfinished refresh", None)
        if private := self._ledger.private:
            self._notify(f"Refused {plural(private, 'page')} at private addresses; see --allow-private.")
        if left := self._fetcher.left:
            with self._store.transaction():
                earlier = self._store.setting("slow sites", {})
                self._store.remember("slow sites", earlier | self._fetcher.seconds_each)
            self._notify(
                f"Left {plural(left.total(), 'page')} of slow sites, most of them at "
                f"{left.most_common(1)[0][0]}. Crawl the list again to fetch them."
            )
        if unreached := counts["pending"] - left.total():
            self._notify(
                f"Postponed {plural(unreached, 'page')} whose hosts are unreachable or asked "
                "for a long pause. The same command tries them again."
            )
        return CrawlSummary(
            searched=searched,
            unfinished_searches=searches - searched,
            search_requests=requests,
            fetched=counts["fetched"],
            unchanged=counts["unchanged"],
            failed=counts["failed"],
            refused=counts["refused"],
            postponed=counts["pending"],
            problem=problem,
        )


def _stale_before(store: Store, days: float | None) -> float:
    """A refresh that was interrupted keeps its cut-off for a day, so that it does not start again."""
    if days is None:
        return 0.0
    now = time.time()
    earlier_days, began = store.setting("unfinished refresh") or (None, now)
    if earlier_days != days or now - began > REFRESH_MEMORY:
        began = now
        with store.transaction():
            store.remember("unfinished refresh", [days, began])
    return began - days * 86_400


def _scratch_database() -> sqlite3.Connection:
    """A nameless file that spills to disk as it grows and vanishes with the process."""
    scratch = sqlite3.connect("")
    scratch.execute("PRAGMA journal_mode = OFF")
    return scratch


def _first_error(error: BaseException) -> BaseException:
    return _first_error(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error

"""What to fetch next: the best rank among the hosts whose pause is over.

Jobs wait on disk. Only hosts at work or at rest are in memory, each with its next few jobs.
"""

import asyncio
import heapq
import itertools
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from artistspace.crawler.fetching.addresses import Target, site_of, target_of
from artistspace.crawler.fetching.faults import Fault
from artistspace.crawler.fetching.slow_sites import ESSENTIAL_RANKS, WORTH_WAITING, Backlog
from artistspace.crawler.fetching.wikimedia import is_wikipedia

BATCH = 128
JOBS_IN_MEMORY = 16
MOST_AT_ONCE = 4
FEW_HOSTS = 16
BUSIEST_SITES = 200

_TABLES = """
CREATE TABLE queue (page INTEGER PRIMARY KEY, rank, url, stored);  -- rank is NULL once taken
CREATE INDEX next_up ON queue (rank, page * 40503 % 65521) WHERE rank IS NOT NULL;
CREATE TABLE parked (host, rank, page, origin, path, stored, hops, attempts, outages, cookies,
                     PRIMARY KEY (host, rank, page)) WITHOUT ROWID;
"""


class FetchJob(NamedTuple):
    rank: int
    page: int
    target: Target
    stored: bool
    hops: int = 0
    attempts: int = 0
    outages: int = 0
    cookies: str = ""


@dataclass(slots=True)
class Host:
    """The waiting jobs and the pacing of one site, with its subdomains."""

    name: str
    interval: float = 0.0  # seconds from start to start, where the site has published a rate
    jobs: list[FetchJob] = field(default_factory=list)  # a heap
    parked: int = 0
    running: int = 0
    due: float = 0.0
    seconds_each: float = 0.0  # a moving average of a request with its pause
    offered: bool = False  # it is among the ready hosts, or a timer will look at it
    streak: int = 0  # pages in a row that were fetched with no pause wanted
    strikes: int = 0  # times in a row that `failing` was unreachable or asked for a rest
    failing: str = ""  # the site, or one of its subdomains


class Frontier:
    def __init__(
        self, scratch: sqlite3.Connection, reject: Callable[[int, Fault], None], article_interval: float = 0
    ) -> None:
        self._db, self._reject, self._article_interval = scratch, reject, article_interval
        scratch.executescript(_TABLES)
        self._loop = asyncio.get_running_loop()
        self._hosts: dict[str, Host] = {}
        self._ready: list[tuple[int, int, Host]] = []
        self._turns = itertools.count()
        self._changed = asyncio.Event()
        self._queued = False
        self._open_jobs = 0
        self.is_closed = False
        self.size = 0

    def add(self, rows: Iterator[tuple[int, int, str, bool]]) -> None:
        """Queue (page, rank, URL, has a stored copy). A page is taken once, at the best rank it was given."""
        for batch in iter(lambda: list(itertools.islice(rows, 1024)), []):
            added = self._db.executemany("INSERT OR IGNORE INTO queue VALUES (?, ?, ?, ?)", batch).rowcount
            self.size += added
            if added < len(batch):
                better = [(rank, page, rank) for page, rank, *_ in batch]
                self._db.executemany("UPDATE queue SET rank = ? WHERE page = ? AND rank > ?", better)
        self._queued = True
        self._changed.set()

    def close(self) -> None:
        """Nothing more will be added."""
        self.is_closed = True
        self._changed.set()

    def backlogs(self) -> dict[str, Backlog]:
        """What is queued for each of the busiest sites."""
        self._db.create_function("site", 1, lambda start: site_of(start.rstrip("/").rpartition("/")[2]))
        rows = self._db.execute(
            "SELECT site(start), sum(size), sum(essential) FROM ("
            "SELECT substr(url, 1, 8 + instr(substr(url, 9), '/')) AS start, count(*) AS size, "
            "sum(rank <= ?) AS essential FROM queue GROUP BY 1) GROUP BY 1 ORDER BY 2 DESC LIMIT ?",
            [ESSENTIAL_RANKS, BUSIEST_SITES],
        )
        return {site: Backlog(size, essential) for site, size, essential in rows}

    def waiting(self, is_all_essential: bool) -> list[Backlog]:
        """What waits at each site whose pace is known."""
        query = "SELECT host, count(*) FROM parked WHERE rank <= ? GROUP BY host"
        parked, found = dict(self._db.execute(query, [ESSENTIAL_RANKS])), []
        for host in filter(lambda host: host.seconds_each, self._hosts.values()):
            pages = len(host.jobs) + host.parked
            essential = parked.get(host.name, 0) + sum(job.rank <= ESSENTIAL_RANKS for job in host.jobs)
            found.append(Backlog(pages, pages if is_all_essential else essential, host.seconds_each))
        return found

    def slow_hosts(self) -> list[Host]:
        """Once nothing more will come, the hosts that have much to do still, but nothing essential."""
        if self._queued or not self.is_closed:
            return []
        return [
            host
            for host in self._hosts.values()
            if host.jobs
            and host.jobs[0].rank > ESSENTIAL_RANKS
            and (len(host.jobs) + host.parked) * host.seconds_each > WORTH_WAITING
        ]

    def withdraw(self, host: Host) -> Iterator[FetchJob]:
        """Take all of the host's waiting jobs away."""
        while host.jobs:
            jobs, host.jobs = host.jobs, []
            self._open_jobs -= len(jobs)
            yield from jobs
            if host.parked:
                self._unpark(host)
        self._changed.set()

    async def take(self) -> tuple[Host, FetchJob] | None:
        """Wait for a job that may start now; None when all are done. Hand each back through `release`."""
        while True:
            while self._ready:
                host = heapq.heappop(self._ready)[2]
                host.offered = False
                job = None
                if host.jobs and self._has_room(host) and host.due <= self._loop.time():
                    job = heapq.heappop(host.jobs)
                    host.running += 1
                    if host.interval:
                        host.due = self._loop.time() + host.interval
                self._offer(host)
                if job:
                    return host, job
            if self._queued:
                self._draw()
                await asyncio.sleep(0)
            elif self.is_closed and not self._open_jobs:
                return None
            else:
                self._changed.clear()
                await self._changed.wait()

    def put(self, job: FetchJob, after: float = 0) -> None:
        """Queue a further step for a page: a redirect's target, or another attempt."""
        self._open_jobs += 1
        if after:
            self._loop.call_later(after, self._assign, job)
        else:
            self._assign(job)

    def release(self, host: Host, pause: float) -> None:
        self._open_jobs -= 1
        host.running -= 1
        if pause:
            host.due = max(host.due, self._loop.time() + pause)
        self._offer(host)
        self._changed.set()

    def _draw(self) -> None:
        # The second term shuffles each rank, so that an interruption does not fall on the end of the list.
        rows = self._db.execute(
            "SELECT page, rank, url, stored FROM queue WHERE rank IS NOT NULL "
            "ORDER BY rank, page * 40503 % 65521 LIMIT ?",
            [BATCH],
        ).fetchall()
        self._db.executemany("UPDATE queue SET rank = NULL WHERE page = ?", [row[:1] for row in rows])
        self._queued = len(rows) == BATCH
        for page, rank, url, stored in rows:
            try:
                self.put(FetchJob(rank, page, target_of(url), stored))
            except Fault as fault:
                self._reject(page, fault)

    def _assign(self, job: FetchJob) -> None:
        name = site_of(job.target.host)
        if not (host := self._hosts.get(name)):
            host = self._hosts[name] = Host(name, self._article_interval if is_wikipedia(name) else 0)
        if host.parked and not (host.jobs and job < max(host.jobs)):
            self._park(host, job)
        else:
            heapq.heappush(host.jobs, job)
            if len(host.jobs) > JOBS_IN_MEMORY:
                host.jobs.sort()
                self._park(host, host.jobs.pop())
        self._offer(host)

    def _park(self, host: Host, job: FetchJob) -> None:
        row = (host.name, job.rank, job.page, *job.target, *job[3:])
        self._db.execute("INSERT INTO parked VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        host.parked += 1

    def _unpark(self, host: Host) -> None:
        rows = self._db.execute(
            "SELECT * FROM parked WHERE host = ? ORDER BY rank, page LIMIT ?", [host.name, JOBS_IN_MEMORY]
        ).fetchall()
        self._db.execute("DELETE FROM parked WHERE host = ? AND (rank, page) <= (?, ?)", rows[-1][:3])
        host.jobs = [
            FetchJob(rank, page, Target(origin, path), *rest) for _, rank, page, origin, path, *rest in rows
        ]
        host.parked -= len(rows)

    def _has_room(self, host: Host) -> bool:
        """One request at a time; slowly more if all goes well, with a set rate or no pause and few hosts."""
        if not host.running:
            return True
        may_overlap = host.interval > 0 or len(self._hosts) <= FEW_HOSTS
        return may_overlap and host.running < min(MOST_AT_ONCE, 1 + host.streak // 8)

    def _offer(self, host: Host) -> None:
        """Make the host ready, or look again when its pause ends, or forget it if it has nothing to do."""
        if host.offered or not self._has_room(host):
            return
        if host.parked and not host.jobs:
            self._unpark(host)
        if host.due > self._loop.time():
            host.offered = True
            self._loop.call_at(host.due, self._wake, host)
        elif host.jobs:
            host.offered = True
            heapq.heappush(self._ready, (host.jobs[0].rank, next(self._turns), host))
            self._changed.set()
        elif not host.running:
            del self._hosts[host.name]

    def _wake(self, host: Host) -> None:
        host.offered = False
        self._offer(host)

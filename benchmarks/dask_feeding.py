"""How many Dask workers one client and one scheduler can feed, from each one's CPU time per page.

    python benchmarks/dask_feeding.py SHARED

Two real nannies run on loopback. Each job runs on a small and a large input, and the difference counts,
which leaves out what a command costs once. The texts are generated. The HTML is copies of the saved pages,
and the general web is copies of the sample of C4, in gzip shards as C4 is published.
"""

import gzip
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
import orjson
import psutil
from isal import igzip
from large_collection import write_collection

from artistspace import Workspace
from artistspace.similarity.default import fitting
from artistspace.workers.choice import open_workers

sys.path.append(str(Path(__file__).parent.parent / "tests/support"))
from cluster import Cluster, running_cluster

ARTISTS, HTML_COPIES, WEB_COPIES, SHARDS, IDLE_SECONDS = 6000, 4, 25, 8, 20
SIZES = 1, 4
Job = tuple[str, Callable[[], int]]
"""A label, and the work, which returns its number of pages."""


class Meter:
    """What Dask uses while it is idle does not grow with the pages, and is taken off."""

    def __init__(self, cluster: Cluster) -> None:
        workers = psutil.Process(cluster.workers[0].pid).children(recursive=True)
        self._groups = [psutil.Process(cluster.scheduler.pid)], workers
        self._idle = np.zeros(3)
        before, _ = self._now(), time.sleep(IDLE_SECONDS)
        self._idle = (self._now() - before) / IDLE_SECONDS

    def _now(self) -> np.ndarray:
        others = (sum(sum(each.cpu_times()[:2]) for each in group) for group in self._groups)
        return np.array([time.process_time(), *others]) - self._idle * time.monotonic()

    def measure(self, work: Callable[[], int]) -> np.ndarray:
        """The pages, and the CPU seconds of the client, the scheduler and the workers."""
        before = self._now()
        return np.append(work(), self._now() - before)


def write_html(shared: Path, path: Path, copies: int) -> None:
    with path.open("wb") as file:
        for archive in sorted((shared / "html").glob("*.tar.gz")):
            with tarfile.open(archive) as pages:
                for member in (each for each in pages if each.name.endswith(".html")):
                    page = {
                        "artist": "Queen",
                        "html": pages.extractfile(member).read().decode(errors="replace"),
                    }
                    for copy in range(copies):
                        url = f"https://example.org/{copy}/{archive.name}/{member.name}"
                        file.write(orjson.dumps(page | {"url": url}) + b"\n")


def write_web(shared: Path, folder: Path, copies: int) -> None:
    pages = gzip.decompress((shared / "corpus/c4-sample.json.gz").read_bytes())
    folder.mkdir()
    for shard in range(SHARDS):
        with igzip.open(folder / f"c4-{shard}.json.gz", "wb") as file:
            for copy in range(copies):
                file.write(pages.replace(b'"url":"http', f'"url":"http://{shard}-{copy}.example/'.encode()))


def jobs(shared: Path, folder: Path, size: int, at: str) -> Iterator[Job]:
    artists, files = write_collection(shared / "corpus", folder / "collection", ARTISTS * size)
    write_html(shared, folder / "html.jsonl", HTML_COPIES * size)
    write_web(shared, folder / "web", WEB_COPIES * size)
    html, texts, web = (Workspace(folder / name) for name in ("html", "texts", "mined"))
    html.import_pages(["Queen"], [folder / "html.jsonl"])

    def read_for_fit() -> int:
        with open_workers(None, at) as workers:
            return fitting.read(corpus, dictionary, workers).corpus.index.size

    yield "`index`, HTML", lambda: html.index(rebuild=True, scheduler=at).pages
    with chdir(folder):  # this path leads elsewhere in the workers
        apart = Workspace("/proc/self/cwd/html")
        yield "the same, with no shared disk", lambda: apart.index(rebuild=True, scheduler=at).pages
    listed = shared / "corpus/artists-3000.csv"
    yield "`mine`, the general web", lambda: web.mine(folder / "web", artists=listed, scheduler=at).read
    yield "`mine`, texts that it all keeps", lambda: texts.mine(files, artists=artists, scheduler=at).read
    yield "`index`, those texts", lambda: texts.index(scheduler=at).pages
    corpus, dictionary = texts.snapshot().corpus, texts.fitted().dictionary()
    yield "the default model's reading of them", read_for_fit


def main() -> None:
    shared = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as scratch, running_cluster(Path(scratch) / "cluster") as cluster:
        at, runs = cluster.start_nannies(2, threads=1).address, []
        meter = Meter(cluster)
        for size in SIZES[0], *SIZES:  # the first run warms every process up
            with tempfile.TemporaryDirectory() as folder:
                runs.append(
                    {label: meter.measure(work) for label, work in jobs(shared, Path(folder), size, at)}
                )
    print(
        "| µs of CPU a page | more pages | workers | client | scheduler | workers fed |\n" + "|---" * 6 + "|"
    )
    for label in runs[0]:
        pages, *seconds = runs[2][label] - runs[1][label]
        client, scheduler, workers = np.array(seconds) / pages * 1e6
        cells = " | ".join(f"{each:,.1f}" for each in (workers, client, scheduler))
        print(f"| {label} | {pages:,.0f} | {cells} | {workers / max(client, scheduler):.0f} |")


if __name__ == "__main__":
    main()

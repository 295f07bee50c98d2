"""The explorer's server on the 3,000-artist corpus: a warm start, and neighbours under load.

    python benchmarks/serving.py SHARED [--workspace DIR] [--seconds 4]

With --workspace, the corpus is imported there once and kept. The load comes from this process, on the
same machine, and each request is for the next artist of a shuffled list.
"""

import argparse
import asyncio
import itertools
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import aiohttp

from artistspace import Workspace
from artistspace.similarity.variants.names import parse_grid

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from browser import launched

MAP_IS_DRAWN = (
    "import('/static/main.js').then(({map}) => map.loaded).then(() => new Promise(requestAnimationFrame))"
)


def corpus_workspace(shared: Path, folder: Path) -> Workspace:
    ws, corpus = Workspace(folder), shared / "corpus"
    if not ws.folder.store.exists():
        pages = sorted(corpus.glob("pages-*.jsonl.gz"))
        ws.import_pages(corpus / "artists-3000.csv", pages, urls=corpus / "urls.csv.gz")
    return ws


@contextmanager
def server(ws: Workspace) -> Iterator[str]:
    command = [sys.executable, "-m", "artistspace", "serve", "--port", "0", "-w", str(ws.root)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.findall(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


def open_map(page: Any, address: str) -> None:
    page.goto(address)
    page.wait_for_selector(".regions")
    page.evaluate(MAP_IS_DRAWN)


def first_page(ws: Workspace) -> None:
    seconds = []
    with launched() as browser:
        for _ in range(3):
            with browser.new_context() as context:
                page, start = context.new_page(), time.perf_counter()
                with server(ws) as address:
                    open_map(page, address)
                    seconds.append(time.perf_counter() - start)
    print(f"From starting `serve` to the map drawn in Chromium: {median(seconds):.2f} s (target 2 s)")


async def waits(url: str, queries: Iterable[dict], clients: int, seconds: float) -> list[float]:
    found, end, pending = [], time.perf_counter() + seconds, itertools.cycle(queries)

    async def client(session: aiohttp.ClientSession) -> None:
        while (start := time.perf_counter()) < end:
            async with session.get(url, params=next(pending), raise_for_status=True) as response:
                await response.read()
            found.append(time.perf_counter() - start)

    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(client(session) for _ in range(clients)))
    return found


async def load(address: str, names: list[str], seconds: float) -> None:
    async def report(label: str, clients: int, **parameters: str) -> None:
        queries = [{"artist": name, "k": 10, **parameters} for name in names]
        await waits(f"{address}api/similar", queries[-1:], 1, 0.01)
        found = await waits(f"{address}api/similar", queries, clients, seconds)
        slow = 1000 * quantiles(found, n=20)[-1]
        print(f"  {label:44} {len(found) / seconds:6,.0f} a second, 95th percentile {slow:5.1f} ms")

    print("Ten neighbours (targets: 500 a second, 20 ms):")
    await report("default, 1 client", 1)
    await report("default, 8 clients", 8)
    await report("paper, 8 clients", 8, model="paper")
    variants = [{"model": str(variant)} for variant in random.sample(parse_grid("shortlist"), 50)]
    explained = [{"artist": name, "k": 50, "explain": "true"} for name in names]
    for label, path, queries in ("long explanations", "similar", explained), ("new maps", "map", variants):
        slow_work = waits(f"{address}api/{path}", queries, 1, seconds)
        await asyncio.gather(report(f"default, 1 client, beside {label}", 1), slow_work)
    print("With reasons and quotations (no target):")
    await report("default, 1 client", 1, explain="true")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--workspace", type=Path)
    parser.add_argument("--seconds", type=float, default=4)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ws = corpus_workspace(arguments.shared, arguments.workspace or Path(scratch))
        names = [place.artist for place in ws.map().places]
        random.Random(0).shuffle(names)
        first_page(ws)
        with server(ws) as address:
            asyncio.run(load(address, names, arguments.seconds))


if __name__ == "__main__":
    main()

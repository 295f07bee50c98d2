"""Each command through the command line, Python and HTTP, on workspaces of growing size.

    python benchmarks/interfaces.py WORKSPACE... [--only GROUP...] [--quick] [--cpu]

`scale.py --keep DIR` leaves DIR/demo, DIR/corpus and DIR/large. Models are fitted first, and changes go to
a copy. A figure is the median of up to three runs, each on other artists and words. The command line's
includes starting Python. Above 5,000 artists, the jobs that compare all pairs are left out.
`demo`, `run`, `serve` and a crawling `discover` have other benchmarks.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from interface_jobs import GROUPS, Inputs, Job, imitated_web
from measure import cpu_clock, run_quietly

from artistspace import Workspace

ARTISTSPACE = Path(sys.executable).with_name("artistspace")
SECRET = "only-for-this-benchmark"
ALL_PAIRS = {"sweep (8 variants)", "export similarity.npz"}
RUNS, ENOUGH_SECONDS = 3, 0.4


def interfaces(ws: Workspace, address: str) -> list[Callable[[Job], object]]:
    def command(job: Job) -> None:
        needs_workspace = job.arguments[0] != "study" or job.arguments[1] == "create"
        run_quietly([ARTISTSPACE, *job.arguments, *["-w", ws.root] * needs_workspace])

    def request(job: Job) -> None:
        route, body = (job.request, None) if isinstance(job.request, str) else job.request
        headers = {"Authorization": f"Bearer {SECRET}", "Content-Type": "application/json"}
        asked = Request(f"{address}api/{route}", body and json.dumps(body).encode(), headers)
        build_opener(ProxyHandler({})).open(asked).read()

    return [command, lambda job: job.call(), request]


def median_seconds(interface: Callable, draw: Callable[[], Job], clock: Callable[[], float]) -> float:
    times: list[float] = []
    while len(times) < RUNS and sum(times) < ENOUGH_SECONDS:
        job, start = draw(), clock()
        interface(job)
        times.append(clock() - start)
    return statistics.median(times)


def time_group(group: str, ws: Workspace, given: Inputs, too_slow: set[str], clock: Callable) -> dict:
    times = {}
    with ws.serving(secret=SECRET) as address:
        for name, job in GROUPS[group](ws, given).items():
            if name in too_slow:
                continue
            ways = interfaces(ws, address)[: 3 if job.request else 2]
            for way in ways if group == "questions" and job.request else []:
                way(job)  # the first answer loads or caches what later ones share
            times[name] = [
                median_seconds(way, lambda name=name: GROUPS[group](ws, given)[name], clock) for way in ways
            ]
            print(name, cell(times[name]), file=sys.stderr)
    return times


def cell(times: list[float] | None) -> str:
    return " / ".join(f"{each * 1000:,.0f}" if each > 0.00095 else "<1" for each in times or []) or "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workspaces", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--quick", dest="only", action="store_const", const=["questions"])
    parser.add_argument("--cpu", action="store_true", help="count CPU time")
    options = parser.parse_args()
    os.environ |= {"LASTFM_API_KEY": "none", "no_proxy": "127.0.0.1"}
    clock = cpu_clock if options.cpu else time.perf_counter
    columns: list[tuple[int, dict]] = []
    for folder in options.workspaces:
        with tempfile.TemporaryDirectory() as scratch, imitated_web() as service:
            ws, times = Workspace(folder, notify=lambda _notice: None), {}
            size, given = len(ws.artists()), Inputs(ws, Path(scratch), service)
            ws.map(), ws.fitted().page_counts(), ws.space().popularity()
            too_slow = ALL_PAIRS if size > 5000 else set()
            for group in (group for group in GROUPS if group in options.only):
                if group == "changes":
                    ws = Workspace(shutil.copytree(folder, Path(scratch, "copy")), notify=ws.notify)
                    with ws.folder.writing("benchmark") as store, store.transaction():
                        store.remember("demo", False)  # or it would refuse new pages
                times |= time_group(group, ws, given, too_slow, clock)
            columns.append((size, dict.fromkeys(too_slow) | times))
    print("Milliseconds: command line / Python / HTTP\n")
    print(
        f"| work | {' | '.join(f'{size:,} artists' for size, _ in columns)} |\n|{'---|' * (len(columns) + 1)}"
    )
    for name in columns[0][1]:
        print(f"| `{name}` | {' | '.join(cell(times[name]) for _, times in columns)} |")


if __name__ == "__main__":
    main()

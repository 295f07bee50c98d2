"""From a generated collection to all neighbours and a space file, as whole processes.

    python benchmarks/large_list.py SHARED DIR [--artists 200000]

DIR keeps the collections and the workspaces, about 14 GB for 200,000 artists.
"""

import argparse
import os
import shutil
import sys
import time
from pathlib import Path
from statistics import median, quantiles

import numpy as np
from large_collection import PAGES_AN_ARTIST, write_collection
from map_layout import ZOOM_THROUGH
from measure import run_process
from serving import launched, open_map, server

from artistspace import Workspace
from artistspace.similarity.neighbours import nearest

ARTISTSPACE = Path(sys.executable).with_name("artistspace")
SMALL, CHECKED = 3000, 4000


def step(label: str, *arguments: object) -> float:
    before = os.times()
    seconds, megabytes = run_process([ARTISTSPACE, *arguments])
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"| {label} | {seconds:.1f} s | {cpu:.1f} s | {megabytes:,.0f} MB |", flush=True)
    return seconds


def whole_job(corpus: Path, folder: Path, size: int) -> float:
    """Returns the seconds per page."""
    collection, workspace = folder / f"collection-{size}", folder / f"workspace-{size}"
    if not (collection / "artists.csv").exists():
        write_collection(corpus, collection, size)
    shutil.rmtree(workspace, ignore_errors=True)
    commands = {
        "mine": ["mine", collection, "--artists", collection / "artists.csv"],
        "index": ["index"],
        "export space": ["export", "space", "-o", folder / f"{size}.space"],
        "export neighbours": ["export", "neighbours", "-o", workspace / "neighbours.csv"],
    }
    seconds = sum(step(f"{size:,}: `{name}`", *each, "-w", workspace) for name, each in commands.items())
    print(f"| {size:,}: in all | {seconds:.0f} s | | |")
    return seconds / size / PAGES_AN_ARTIST


def explorer(ws: Workspace) -> None:
    with launched() as browser:
        page, start = browser.new_page(viewport={"width": 1440, "height": 900}), time.perf_counter()
        with server(ws) as address:
            open_map(page, address)
            seconds, frames = time.perf_counter() - start, page.evaluate(ZOOM_THROUGH)
    sizes = [region.artists for region in ws.map().regions]
    print(f"From starting `serve` to the map drawn: {seconds:.1f} s.")
    print(
        f"A frame takes {median(frames):.0f} ms, and 95% take {quantiles(frames, n=20)[-1]:.0f} ms at most."
    )
    print(f"The largest of {len(sizes)} regions has {max(sizes) / sum(sizes):.0%} of the artists.")


def answers(path: Path, workspace: Path) -> None:
    ws = Workspace(path)
    space, name = ws.space(), ws.artists()[0].name
    for label, source in ("the space file", path), ("the workspace", workspace):
        runs = [run_process([ARTISTSPACE, "similar", name, "-w", source]) for _ in range(5)]
        seconds, megabytes = sorted(runs)[2]
        print(f"| `similar` from {label} (target 0.5 s) | {seconds:.2f} s | | {megabytes:,.0f} MB |")
    step("`evaluate`", "evaluate", "-w", path)
    ws.complete("a")
    start = time.perf_counter()
    for end in range(1, 6):
        ws.complete(name[:end])
    print(f"\nCompleting a name takes {(time.perf_counter() - start) / 5 * 1000:.0f} ms.")
    rows = np.random.default_rng(0).choice(space.listed_rows(), CHECKED, replace=False)
    exact = np.vstack([nearest(space.model, space.roster.ties, part, 10)[0] for part in np.split(rows, 80)])
    found = (exact[:, :, None] == space.neighbours(10).indices[rows, None]).any(axis=2).mean()
    print(f"Of the exact top tens of {CHECKED:,} artists, {found:.2%} are found. The target is 99%.")
    explorer(ws)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--artists", type=int, default=200_000)
    options = parser.parse_args()
    print("| work | time | CPU | peak memory |\n|---|---|---|---|")
    small, large = (whole_job(options.shared / "corpus", options.folder, n) for n in (SMALL, options.artists))
    print(f"| time per page, against {SMALL:,} (targets: 1.3x, 600 s, 6 GB) | {large / small:.2f}x | | |")
    answers(options.folder / f"{options.artists}.space", options.folder / f"workspace-{options.artists}")


if __name__ == "__main__":
    main()

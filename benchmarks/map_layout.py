"""The map: how well it keeps neighbours together, and how it copes with 30,000 generated artists.

    python benchmarks/map_layout.py SHARED [--workspace DIR] [--points 30000]

Frames are timed in Chromium without a graphics card, in a window of 1440 by 900.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import numpy as np
import orjson
from scipy.spatial import KDTree
from serving import corpus_workspace, launched, open_map, server
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from artistspace import Workspace
from artistspace.results import Area, Atlas, MapPoint
from artistspace.similarity.map.graph import neighbour_graph, neighbours_kept
from artistspace.similarity.map.regions import divide, middles
from artistspace.similarity.map.tsne import lay_out, spectral_layout
from artistspace.similarity.neighbours import Neighbours
from artistspace.state.drawing import NEIGHBOURS

# Turns the wheel once a frame, from the whole map to single artists and back.
ZOOM_THROUGH = """async () => {
  const canvas = document.querySelector("canvas"), times = [];
  for (let frame = 0; frame < 240; frame++) {
    const turn = {deltaY: frame < 120 ? -12 : 12, clientX: 900, clientY: 400};
    canvas.dispatchEvent(new WheelEvent("wheel", turn));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, frame) => time - times[frame]);
}"""


def quality(ws: Workspace) -> None:
    snapshot = ws.snapshot()
    space = ws.space()
    neighbours = space.neighbours(NEIGHBOURS)
    graph, scores = neighbour_graph(neighbours), space.model.scores(np.arange(len(snapshot.ties)))
    distances = np.maximum(1 - (scores + scores.T) / 2, 0)
    layouts = {
        "the map": lambda: lay_out(graph),
        "scikit-learn's t-SNE": lambda: TSNE(
            metric="precomputed", init="random", random_state=0
        ).fit_transform(distances),
        "spectral layout": lambda: spectral_layout(graph),
        "PCA of the scores": lambda: PCA(2, random_state=0).fit_transform(scores),
    }
    print(f"{len(scores):,} artists. Of each one's ten nearest, the share among its nearest on the map:")
    for name, draw in layouts.items():
        start, positions = time.process_time(), draw()
        seconds = time.process_time() - start
        ten, fifty = (neighbours_kept(positions, neighbours, within) for within in (10, 50))
        print(f"  {name:22} in 10: {ten:5.1%}   in 50: {fifty:5.1%}   {seconds:5.1f} s of CPU")


def generated_atlas(size: int) -> Atlas:
    """Points in 8 dimensions, in 20 overlapping genres."""
    chance = np.random.default_rng(0)
    genres = chance.integers(20, size=size)
    points = 1.5 * chance.standard_normal((20, 8))[genres] + chance.standard_normal((size, 8))
    distances, places = (each[:, 1:] for each in KDTree(points).query(points, NEIGHBOURS + 1))
    start, graph = time.process_time(), neighbour_graph(Neighbours(places, 1 / distances))
    positions = lay_out(graph).round(4)
    levels = divide(graph, positions)
    print(f"{size:,} generated artists: laid out and divided in {time.process_time() - start:.1f} s of CPU")
    columns = genres, *positions.T, (chance.random(size) ** 40).round(3), *levels, places[:, :2]
    rows = enumerate(zip(*(column.tolist() for column in columns), strict=True))
    placed = [MapPoint(f"Generated Band {n}", str(n), f"genre {genre}", *rest) for n, (genre, *rest) in rows]
    areas = (
        [
            Area([f"style {n}"], int((level == n).sum()), *xy)
            for n, xy in enumerate(middles(level, positions).tolist())
        ]
        for level in levels
    )
    return Atlas("generated", 0, placed, *areas)


def frames(ws: Workspace, atlas: Atlas) -> None:
    with server(ws) as address, launched() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.route("**/api/map*", lambda route: route.fulfill(body=orjson.dumps(atlas)))
        open_map(page, address)
        times = page.evaluate(ZOOM_THROUGH)
    slow = quantiles(times, n=20)[-1]
    print(f"  a frame of {len(atlas.places):,}: median {median(times):.0f} ms, 95th percentile {slow:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--workspace", type=Path)
    parser.add_argument("--points", type=int, default=30_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ws = corpus_workspace(arguments.shared, arguments.workspace or Path(scratch))
        quality(ws)
        frames(ws, ws.map())
        frames(ws, generated_atlas(arguments.points))


if __name__ == "__main__":
    main()

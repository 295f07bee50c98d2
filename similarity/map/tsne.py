"""Positions in the plane that keep a graph's neighbours together.

This is t-SNE (van der Maaten and Hinton, 2008). Linked points attract along the graph's edges, and all
points repel. The repulsion is read from a grid, so a step costs about as much as the edges do.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft, sparse
from scipy.spatial import KDTree

from artistspace.common.progress import Progress, ignore

# Steps, and the exaggeration of the attraction. Early exaggeration settles the global structure.
_PHASES = ((100, 8.0), (100, 3.0), (500, 1.0))
_MOMENTUM = 0.9
_LONGEST_STEP = 2.0
_GRAVITY = 0.02  # holds islands, which nothing else attracts, near the rest
_CELL, _MOST_CELLS = 0.5, 512
_SMOOTHING_STEPS = 60
_SPACING_STEPS, _SPACING_NEIGHBOURS = 25, 6


def lay_out(graph: sparse.csr_array, progress: Progress = ignore) -> NDArray[np.float64]:
    """A row of x and y per point, within -1 to 1. The same graph always gives the same positions."""
    if graph.shape[0] < 2:
        return np.zeros((graph.shape[0], 2))
    points = _descend(graph, spectral_layout(graph), progress)
    return _framed(_spaced(_framed(points)))


def spectral_layout(graph: sparse.csr_array) -> NDArray:
    """The two broadest directions of the graph, found by smoothing noise over it."""
    walk = sparse.diags_array(1 / np.maximum(graph.sum(axis=1), 1e-9)) @ graph
    noise = np.random.default_rng(0).standard_normal((graph.shape[0], 16))
    smooth = noise
    for _ in range(_SMOOTHING_STEPS):
        smooth = (smooth + walk @ smooth) / 2
    points = _principal_axes(smooth)
    return points / max(points.std(), 1e-12) + noise[:, :2] / 50  # no two points may start as one


def _principal_axes(points: NDArray) -> NDArray:
    centred = points - points.mean(axis=0)
    turned = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    return turned * np.where((turned**3).sum(axis=0) < 0, -1, 1)


def _descend(graph: sparse.csr_array, start: NDArray, progress: Progress) -> NDArray:
    """Gradient descent with momentum. Points are complex numbers here, which halves the look-ups."""
    edges = sparse.triu(graph, format="coo")
    size, total = graph.shape[0], sum(steps for steps, _ in _PHASES)
    weights = (edges.data * size / max(2 * edges.data.sum(), 1e-9)).astype(np.float32)
    first, second = edges.row.astype(np.intp), edges.col.astype(np.intp)
    ends = (np.concatenate([first, second]), np.tile(np.arange(edges.nnz), 2))
    # By column, the many edges are read in order, and the fewer points fit the processor's cache.
    onto_ends = sparse.csc_array((np.concatenate([-weights, weights]), ends), shape=(size, edges.nnz))
    points = (start[:, 0] + 1j * start[:, 1]).astype(np.complex64)
    velocity, done = np.zeros_like(points), 0
    for steps, strength in _PHASES:
        for _ in range(steps):
            gaps = points[first] - points[second]
            gaps *= 1 / (1 + gaps.real**2 + gaps.imag**2)
            pull = (onto_ends @ gaps.view(np.float32).reshape(-1, 2)).view(np.complex64).ravel()
            force = strength * pull + _repulsion(points) - _GRAVITY * points / size**0.5
            velocity = _MOMENTUM * velocity + force.astype(np.complex64) / strength
            velocity *= _LONGEST_STEP / np.maximum(np.abs(velocity), _LONGEST_STEP)
            points += velocity
            done += 1
            progress("Drawing the map", done, total)
    return np.column_stack([points.real, points.imag]).astype(float)


def _repulsion(points: NDArray) -> NDArray:
    """The slope of the field that sums 1 / (1 + distance²) over all points, as a share of its total."""
    offsets = points - complex(points.real.min(), points.imag.min())
    span = float(max(offsets.real.max(), offsets.imag.max()))
    cell = _CELL * 1.25 ** max(0, int(np.ceil(np.log(max(span, 1) / _CELL / _MOST_CELLS) / np.log(1.25))))
    side = 16 * int((span / cell + 4) // 16 + 1)
    (right, x), (down, y) = np.modf(offsets.real / cell + 1), np.modf(offsets.imag / cell + 1)
    corners = (x.astype(np.intp) * side + y.astype(np.intp)) + np.array([[0], [1], [side], [side + 1]])
    shares = np.array([(1 - right) * (1 - down), (1 - right) * down, right * (1 - down), right * down])
    mass = np.bincount(corners.ravel(), shares.ravel(), side * side).astype(np.float32).reshape(side, side)
    padded = (2 * side, 2 * side)
    field = fft.irfft2(fft.rfft2(mass, padded) * _kernel(side, cell), padded)[:side, :side].ravel()
    slopes = field[corners + side] - field[corners - side] + 1j * (field[corners + 1] - field[corners - 1])
    total = max(float((field[corners] * shares).sum()) - len(points) * 0.8, 1e-3)  # less each point's own
    return (slopes * shares).sum(axis=0) * (-len(points) / (4 * cell * total))


@lru_cache(maxsize=2)
def _kernel(side: int, cell: float) -> NDArray:
    squares = (fft.fftfreq(2 * side, 1 / (2 * side)) * cell).astype(np.float32) ** 2
    return fft.rfft2(1 / (1 + squares[:, None] + squares)).real


def _spaced(points: NDArray) -> NDArray:
    """Nudge apart the points that would hide each other. A few get more room, since all will be named."""
    even = 2 / len(points) ** 0.5  # the distance between points spread over the whole square
    room = even * (0.38 + 0.7 * even)
    points = points + np.random.default_rng(0).standard_normal(points.shape) * room / 100
    order = KDTree(points).indices  # near points in a row, which makes the searches twice as quick
    moved = points[order]
    for _ in range(_SPACING_STEPS):
        tree = KDTree(moved, balanced_tree=False)
        distances, others = tree.query(moved, range(2, min(_SPACING_NEIGHBOURS + 1, len(moved)) + 1))
        pushes = np.maximum(room - distances, 0) / np.maximum(distances, 1e-12)
        moved += np.einsum("ijk,ij->ik", moved[:, None] - moved[others], pushes) / 2
    points[order] = moved
    return points


def _framed(points: NDArray) -> NDArray:
    """Turned to lie along the x axis, as screens do, and fitted into the square."""
    points = _principal_axes(points)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / max(np.abs(points).max(), 1e-12)

"""Every artist's nearest others, without comparing all pairs.

The vectors are divided into cells by k-means (an inverted file, as in Jégou et al., 2011). The artists of a
cell are compared with those of the cells near them, with the most popular, and with those that they are
linked to. The few that fit no cell are compared with all. The best are then scored exactly. In a short list
all cells are near, so nothing is missed.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from artistspace.common.sparse import entry_rows
from artistspace.similarity.default.scoring import DefaultScorer, as_scores
from artistspace.similarity.exclusions import Exclusions
from artistspace.similarity.neighbours import Neighbours, best_of_pairs, floors

LEAST_COMPARED, _COMPARED_PER_ROOT = 8000, 45
_POPULAR_SHARE = 0.1  # of those compared: a high prior makes up for a distance
_OUTLIER_SHARE = 0.25  # of the number compared, so they add a quarter to the work
_CELL_SIZE, _MOST_QUERIES, _MOST_OUTLIERS = 100, 400, 100
_LISTINGS = 4  # an artist may be found by way of so many cells
_ROUNDS, _SAMPLED_A_CELL = 6, 40
_GRID = 1024  # on it, products are exact in single precision, so the cells are the same on any machine
_VOTES = 32
_WEAK_LINK = 0.05  # too weak to bring an artist from a far cell
_ROUNDING = 1e-4  # more than single precision can be off by
_ROWS_AT_ONCE = 2000


class SearchableScorer(DefaultScorer):
    def search(self, ties: NDArray, exclusions: Exclusions) -> "CellSearch":
        return CellSearch(self, ties, exclusions)


class CellSearch:
    """A `Search`. It holds only the arrays that scores need, since it may be sent to other machines."""

    def __init__(self, model: DefaultScorer, ties: NDArray, exclusions: Exclusions) -> None:
        names = "vectors", "links", "guides", "borrowing", "priors"
        self._model = DefaultScorer({name: model.arrays()[name] for name in names})
        self._ties, self._exclusions = ties, exclusions
        rows = np.flatnonzero(model.usable)
        rows = rows[np.argsort(ties[rows])]
        self._compared = max(LEAST_COMPARED, round(_COMPARED_PER_ROOT * math.sqrt(len(rows))))
        self._centres = _centres(model.vectors, rows, math.ceil(len(rows) / _CELL_SIZE))
        cells, fits = _nearest_centres(model.vectors, rows, self._centres, _LISTINGS)
        count = min(round(_OUTLIER_SHARE * self._compared), max(len(rows) - self._compared, 0))
        self._is_outlier = np.zeros(len(ties), bool)
        self._is_outlier[rows[np.argsort(fits, kind="stable")[:count]]] = True
        self._members = _grouped(rows, cells[:, :1], len(self._centres))
        self._listed = _grouped(rows, cells, len(self._centres))
        self._is_offered = model.usable.copy()
        self._is_offered[exclusions.banned] = False
        by_prior = rows[np.argsort(-model.priors[rows], kind="stable")]
        self._popular = by_prior[: round(_POPULAR_SHARE * self._compared)]

    def blocks(self) -> list[NDArray]:
        groups = [(members[~self._is_outlier[members]], _MOST_QUERIES) for members in self._members]
        groups.append((np.flatnonzero(self._is_outlier), _MOST_OUTLIERS))
        return [rows[start : start + step] for rows, step in groups for start in range(0, len(rows), step)]

    def nearest(self, rows: NDArray, k: int) -> Neighbours:
        model = self._model
        queries, others, links = self._candidates(rows, k)
        kept = (rows[queries] != others) & ~self._exclusions.rules_out(rows[queries], others)
        queries, others, links = queries[kept], others[kept], links[kept]
        closeness = (_cosines(model.vectors, rows[queries], others, float) + 1) ** 2 / 4
        scores = as_scores((closeness + links * closeness**2) * model.priors[others])
        return best_of_pairs(queries, others, scores, self._ties, (len(rows), k))

    def _candidates(self, rows: NDArray, k: int) -> tuple[NDArray, NDArray, NDArray]:
        """The pairs that may be among the first `k`: the index in `rows`, the other, and their link."""
        model, columns = self._model, self._near(rows, k)
        roots = np.sqrt(model.priors[columns]) / 2
        merits = model.vectors[rows] @ model.vectors[columns].T  # becomes the root of the affinity
        merits += 1
        merits *= roots
        apart = np.count_nonzero(self._exclusions.apart[:, :1] == rows, axis=0).max()
        wanted = min(k + 1 + apart, len(columns))
        if not wanted:
            return np.empty(0, int), np.empty(0, int), np.empty(0)

        links = model.all_links(rows)
        column_of = np.full(len(model.priors), -1, np.int32)
        column_of[columns] = np.arange(len(columns))
        queries, at = entry_rows(links), column_of.take(links.indices)
        near = np.flatnonzero(at >= 0)
        cells = queries.take(near) * np.int64(len(columns)) + at.take(near)
        plain = merits.take(cells)
        closeness = (plain / (2 * roots.take(at.take(near)))) ** 2
        merits.put(cells, plain * np.sqrt(1 + links.data.take(near).astype(np.float32) * closeness))
        least = floors(merits, wanted) - _ROUNDING
        is_chosen = merits >= least
        near = near[is_chosen.take(cells)]
        is_chosen.put(cells, False)
        chosen, chosen_columns = np.divmod(np.flatnonzero(is_chosen), len(columns))

        far = np.flatnonzero((links.data > _WEAK_LINK) & (at < 0))
        far = far[self._is_offered[links.indices[far]]]
        others = links.indices[far]
        closeness = (_cosines(model.vectors, rows[queries[far]], others, np.float32) + 1) ** 2 / 4
        affinities = (closeness + links.data[far] * closeness**2) * model.priors[others]
        far = far[np.sqrt(affinities) >= least[queries[far], 0]]

        linked = np.append(near, far)
        return (
            np.append(chosen, queries[linked]),
            np.append(columns[chosen_columns], links.indices[linked]),
            np.append(np.zeros(len(chosen)), links.data[linked]),
        )

    def _near(self, rows: NDArray, k: int) -> NDArray:
        """The artists to compare `rows` with. Each row votes for its nearest cells, by 1 / rank⁴.

        So steep a fall lets one row's second cell count for more than many rows' tenth.
        """
        if self._is_outlier[rows].any():
            return np.flatnonzero(self._is_offered)
        products = _on_grid(self._model.vectors[rows]) @ self._centres.T
        nearest = np.argsort(-products, axis=1, kind="stable")[:, :_VOTES]
        weights = np.broadcast_to(np.arange(1.0, nearest.shape[1] + 1) ** -4, nearest.shape)
        votes = np.bincount(nearest.ravel(), weights.ravel(), len(self._centres))
        enough = max(self._compared, 20 * k) + len(self._exclusions.banned)
        is_near, count = np.zeros(len(self._is_offered), bool), 0
        for cell in np.lexsort((-products.sum(axis=0, dtype=float), -votes)):
            count += int(np.count_nonzero(~is_near[self._listed[cell]]))
            is_near[self._listed[cell]] = True
            if count >= enough:
                break
        is_near[self._popular] = True
        return np.flatnonzero(is_near & self._is_offered)


def _grouped(rows: NDArray, cells: NDArray, count: int) -> list[NDArray]:
    """Per cell, the rows that have it among their `cells`."""
    listed = rows[np.argsort(cells.ravel(), kind="stable") // cells.shape[1]]
    return np.split(listed, np.cumsum(np.bincount(cells.ravel(), minlength=count))[:-1])


def _cosines(vectors: NDArray, rows: NDArray, others: NDArray, precision: type) -> NDArray:
    """Of each pair of a row and another."""
    found: NDArray = np.empty(len(rows), precision)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        found[part] = np.einsum("ij,ij->i", vectors[rows[part]], vectors[others[part]], dtype=precision)
    return found


def _on_grid(vectors: NDArray) -> NDArray[np.float32]:
    return np.rint(vectors * _GRID).astype(np.float32)


def _nearest_centres(
    vectors: NDArray, rows: NDArray, centres: NDArray, count: int
) -> tuple[NDArray, NDArray]:
    """Per row, its `count` nearest centres, and its product with the first."""
    cells, fits = np.empty((len(rows), min(count, max(len(centres), 1))), int), np.empty(len(rows))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        products = _on_grid(vectors[rows[part]]) @ centres.T
        fits[part] = products.max(axis=1)
        for column in cells[part].T:
            column[:] = products.argmax(axis=1)
            products[np.arange(len(column)), column] = -np.inf
    return cells, fits


def _centres(vectors: NDArray, rows: NDArray, count: int) -> NDArray:
    """Spherical k-means on the first of `rows`, which are in an order that looks random."""
    rows = rows[: count * _SAMPLED_A_CELL]
    points = _on_grid(vectors[rows]).astype(float)
    centres = _on_grid(vectors[rows[:count]])
    for _ in range(_ROUNDS):
        cells = _nearest_centres(vectors, rows, centres, 1)[0].ravel(), np.arange(len(rows))
        sums = sparse.csr_array((np.ones(len(rows)), cells), shape=(count, len(rows))) @ points
        centres = _on_grid(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1))
    return centres

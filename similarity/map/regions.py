"""Dividing the map into regions and smaller districts, and naming each by the terms that set it apart."""

import re
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial import KDTree

_PATCHES, _PATCH_STEPS = 600, 12
_MOST_REGIONS = 24  # more names than this crowd a screen
_HALF_WEIGHT_LENGTH = 4  # of a link, on a scale where evenly spread points are 2 apart
_MEMBERS_SAMPLED = 300
_POINTS_A_DISTRICT, _MOST_DISTRICTS = 30, 200
_RESOLUTION = 1.5  # above 1, modularity favours smaller regions
_TERMS_TRIED, _TERMS_KEPT = 30, 5


def divide(graph: sparse.csr_array, positions: NDArray) -> tuple[NDArray, NDArray]:
    """Each point's region and district, numbered from the largest. Each district lies in one region.

    Small patches of the map are joined, the most densely linked pair first. The regions are the largest
    groups at the stage of highest modularity, each with the islands that lie nearest it.
    """
    patches = _patches(positions)
    members = _membership(patches)
    stages = _join((members @ _local(graph, positions) @ members.T).toarray())
    links = members @ graph @ members.T
    best = int(np.argmax([_modularity(links, stage) for stage in stages]))
    districts = min(best, len(stages) - min(len(positions) // _POINTS_A_DISTRICT, _MOST_DISTRICTS))
    regions = _without_islands(_by_size(stages[best][patches]), positions)
    return _by_size(regions), _by_size(stages[max(districts, 0)][patches])


def _without_islands(groups: NDArray, positions: NDArray) -> NDArray:
    is_kept = groups < _MOST_REGIONS
    centres = _membership(groups) @ positions / np.bincount(groups)[:, None]
    nearest = groups[is_kept][KDTree(positions[is_kept]).query(centres)[1]]
    return np.where(is_kept, groups, nearest[groups])


def _local(graph: sparse.csr_array, positions: NDArray) -> sparse.csr_array:
    """Links that cross the map count for little, so that a region is in one piece."""
    edges = graph.tocoo()
    squares = ((positions[edges.row] - positions[edges.col]) ** 2).sum(axis=1) * len(positions)
    return sparse.csr_array(
        (edges.data / (1 + squares / _HALF_WEIGHT_LENGTH**2), edges.coords), shape=graph.shape
    )


def _membership(groups: NDArray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))


def _by_size(groups: NDArray) -> NDArray:
    _, numbers, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[numbers]


def _patches(positions: NDArray) -> NDArray:
    """By k-means, from points that are far apart, so that every island gets patches of its own."""
    distances, chosen = np.full(len(positions), np.inf), [0]
    while len(chosen) < min(len(positions), _PATCHES):
        distances = np.minimum(distances, np.hypot(*(positions - positions[chosen[-1]]).T))
        chosen.append(int(distances.argmax()))
    centres = positions[chosen]
    for _ in range(_PATCH_STEPS):
        patches = _by_size(KDTree(centres).query(positions)[1])
        centres = _membership(patches) @ positions / np.bincount(patches)[:, None]
    return patches


def _join(links: NDArray) -> list[NDArray]:
    """Each patch's group after 0, 1, 2... joins, down to one group."""
    stages, volumes = [np.arange(len(links))], links.sum(axis=1) + 1e-9
    density = links / np.outer(volumes, volumes)
    np.fill_diagonal(density, -np.inf)
    for _ in range(len(links) - 1):
        pair = list(divmod(int(density.argmax()), len(links)))
        kept, gone = pair
        density[kept] = density[:, kept] = volumes[pair] @ density[pair] / volumes[pair].sum()
        density[gone] = density[:, gone] = -np.inf
        volumes[kept] += volumes[gone]
        stages.append(np.where(stages[-1] == gone, kept, stages[-1]))
    return stages


def _modularity(graph: sparse.csr_array, groups: NDArray) -> float:
    """The sum over groups of e - resolution × a², with e the share of edge weight inside the group and a
    the share that touches it. It is 0 for a graph without edges.
    """
    members = _membership(groups)
    links = members @ graph @ members.T / max(graph.sum(), 1e-12)
    return float(links.trace() - _RESOLUTION * (links.sum(axis=1) ** 2).sum())


def middles(groups: NDArray, positions: NDArray) -> NDArray:
    """Where to write each group's name: amid its tightest half, since a mean may fall between its parts."""
    found = []
    for group in range(groups.max() + 1):
        members = positions[groups == group]
        members = members[:: 1 + len(members) // _MEMBERS_SAMPLED]
        distances, near = KDTree(members).query(members, range(1, len(members) // 2 + 2))
        found.append(members[near[distances[:, -1].argmin()]].mean(axis=0).round(4))
    return np.array(found)


def telling_terms(groups: NDArray, weights: sparse.csr_array, terms: Sequence[str]) -> list[list[str]]:
    """Per group, the terms that weigh much in it and less elsewhere. No two groups lead with the same."""
    weights = weights.maximum(0)
    shares = sparse.diags_array(1 / np.maximum(weights.sum(axis=1), 1e-12)) @ weights
    members, sizes = _membership(groups), np.bincount(groups)
    totals, overall = sparse.csr_array(members @ shares), shares.sum(axis=0) / len(groups)
    candidates = []
    for group, size in enumerate(sizes):
        part = slice(*totals.indptr[group : group + 2])
        columns, means = totals.indices[part], totals.data[part] / size
        scores = means * np.log1p(means / overall[columns])
        candidates += [(-scores[at], group, terms[columns[at]]) for at in np.argsort(-scores)[:_TERMS_TRIED]]
    return _assign_terms(sorted(candidates), len(sizes))


def _assign_terms(candidates: list[tuple[float, int, str]], count: int) -> list[list[str]]:
    """Give each group a first term that no other has, then more that repeat none of its words."""
    chosen: list[list[str]] = [[] for _ in range(count)]
    taken = set()
    for _, group, term in candidates:
        if not chosen[group] and term not in taken:
            chosen[group].append(term)
            taken.add(term)
    for _, group, term in candidates:
        if len(chosen[group]) < _TERMS_KEPT and not _repeats_a_word(term, " ".join(chosen[group])):
            chosen[group].append(term)
    return chosen


def _repeats_a_word(term: str, earlier: str) -> bool:
    """Whether a word of one starts a word of the other, as "rap" does "rappers"."""
    pairs = product(*(re.findall(r"[\w&]+", text.lower()) for text in (term, earlier)))
    return any(a == b or (len(a) > 2 and b.startswith(a)) for a, b in map(sorted, pairs))

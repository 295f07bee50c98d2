"""Artists to try, from one artist, several, or a whole library."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from artistspace.common.errors import NoAnswer
from artistspace.similarity.model import Scorer
from artistspace.similarity.neighbours import best, candidate_scores, row_blocks
from artistspace.similarity.relations import Relations

# These numbers were chosen for recall on half of the listeners of benchmarks/libraries.py.
_RANK_SCALE, _SHORT_LIST_SHARE = 10, 0.02  # in a short list, the tenth is far
_DEEPEST_RANK = 1000
_WEIGHT_SPENT, _SMALL_LIBRARY = (0.25, 0.7), 25
_LEAST_LIBRARY, _SHORTLIST = 5, 150
_RETURN_SHARE, _SURROUNDING = 0.2, 50
_RETURN_POWER, _CLOSE_RETURN_POWER, _SURROUNDING_POWER = 0.5, 0.3, 0.8
_CO_NAMING_POWER, _DESCRIPTION_POWER = 0.25, 0.1
_PAGES_OF_DOUBT, _USUAL_SHARE = 10, 0.5
_LEAST_COSINE, _LEAST_DESCRIPTION = 0.001, 0.02


@dataclass(frozen=True)
class Suggestion:
    """`closest` is the liked artist that `artist` is most like."""

    artist: int
    score: float
    closest: int


def liking(plays: float, rating: float = 0) -> float:
    """ln(1 + plays)², times 0 for one star of five, 1 for three or for no rating, and 2 for five."""
    return math.log1p(plays) ** 2 * (max(0, rating - 0.2) / 0.4 if rating else 1)


def recommend(
    model: Scorer,
    ties: NDArray,
    liked: Sequence[int] | Mapping[int, float],
    unliked: Sequence[int] = (),
    excluded: Sequence[int] = (),
    k: int = 10,
    prior: NDArray | None = None,
) -> list[Suggestion]:
    """The artists most like `liked` and least like `unliked`, other than those and `excluded`.

    For one artist, the scores are the model's. With several, each gives sqrt(n / (n - 1 + rank)) points; n
    is 10, or less in a short list. A score is the weighted mean of the points, times the artist's `prior`,
    times 1 - p⁴, where p is its highest points from `unliked`. Each suggestion takes a quarter of its points
    from each liked artist's weight, so that the next ones turn to the library's other tastes. Past 25 liked
    artists the share grows, up to 0.7, since a larger library has more tastes to reach.
    """
    seeds, negatives = (_usable(model, ties, list(rows)) for rows in (liked, unliked))
    if not len(seeds):
        raise NoAnswer(
            "The model knows nothing of the liked artists. Crawl more pages, or try another --model."
        )
    is_out = ~model.usable
    is_out[[*liked, *unliked, *excluded]] = True
    if len(seeds) == 1 and not len(negatives) and prior is None:
        indices, scores = (each[0] for each in best(np.where(is_out, -np.inf, model.scores(seeds)), ties, k))
        found = zip(indices.tolist(), scores.tolist(), strict=True)
        return [Suggestion(index, score, int(seeds[0])) for index, score in found if index >= 0]

    weights = np.array([liked[row] if isinstance(liked, Mapping) else 1 for row in seeds.tolist()], float)
    weights /= weights.sum()
    points = _Points(model, seeds)
    prior = np.ones(len(ties)) if prior is None else prior
    if len(negatives):
        against = _Points(model, negatives)
        prior = prior * (1 - (against.above_floor.max(axis=0).toarray() + against.floor) ** 4)
    is_out |= points.closest < 0

    by_artist, suggestions = points.above_floor.tocsc(), list[Suggestion]()
    share = np.clip(_WEIGHT_SPENT[0] * (len(seeds) / _SMALL_LIBRARY) ** 0.75, *_WEIGHT_SPENT)
    totals = weights @ points.above_floor
    if len(seeds) >= _LEAST_LIBRARY:
        prior = prior * _second_look(
            model, ties, seeds, weights, totals + points.floor, np.where(is_out, 0, prior)
        )
    for _ in range(min(k, int((~is_out).sum()))):
        scores = np.where(is_out, -np.inf, (totals + points.floor * weights.sum()) * prior)
        tied = np.flatnonzero(scores == scores.max())
        artist = int(tied[ties[tied].argmin()])
        suggestions.append(Suggestion(artist, float(scores[artist]), int(points.closest[artist])))
        is_out[artist] = True
        cells = slice(*by_artist.indptr[artist : artist + 2])
        served = by_artist.indices[cells]
        spent = weights[served] * share * (by_artist.data[cells] + points.floor)
        weights[served] -= spent
        totals -= spent @ points.above_floor[served]
    return suggestions


def _second_look(
    model: Scorer, ties: NDArray, seeds: NDArray, weights: NDArray, totals: NDArray, prior: NDArray
) -> NDArray:
    """Per artist, r^0.5 × c^0.3 / s^0.8, over its median among the 150 best candidates, and 1 for all others.

    r is the mean of (m / (m + rank))² over the liked artists' ranks in the candidate's own list, with m a
    fifth of all artists. It is low for a hub that everyone is near. c is the mean of 10 / (9 + rank) over
    the same ranks, and is high where its very nearest are liked. s is the mean total of the candidate's
    nearest, weighted by (20 / (19 + rank))². It is high where a candidate only shares in its scene's points.
    """
    shortlist = best(np.where(prior > 0, totals * prior, -np.inf)[None], ties, _SHORTLIST).indices[0]
    shortlist, factors = shortlist[shortlist >= 0], np.ones(len(ties))
    scale, by_rank = _RETURN_SHARE * len(ties), (20 / (20 + np.arange(_SURROUNDING))) ** 2
    for block in map(shortlist.take, row_blocks(len(shortlist), len(ties))):
        scores = candidate_scores(model, block)
        ranks = np.array([np.searchsorted(np.sort(-row), -row[seeds], side="right") for row in scores])
        nearest = best(scores, ties, _SURROUNDING).indices
        shares = by_rank[: nearest.shape[1]] * (nearest >= 0)
        surrounding = (totals[nearest] * shares).sum(axis=1) / shares.sum(axis=1)
        returned = ((scale / (scale + ranks)) ** 2 * weights).sum(axis=1)
        closely = (_RANK_SCALE / (_RANK_SCALE - 1 + ranks) * weights).sum(axis=1)
        factors[block] = (
            returned**_RETURN_POWER * closely**_CLOSE_RETURN_POWER / surrounding**_SURROUNDING_POWER
        )
    if len(shortlist):
        factors[shortlist] /= np.median(factors[shortlist])
    return factors


def page_prior(relations: Relations, liked: Mapping[int, float]) -> NDArray:
    """Per artist, c^0.25 × d^0.1: how much the pages themselves put it with a library.

    c and d are its mean cosines with the liked artists, over the pages that name them and over their genres
    and moods. An artist that few pages name has had no chance to be named with them, so c is a weighted
    mean with 10 more pages, on which it is named half as well as the library's own artists are. Where the
    library's median artist is itself on only p pages, c's power shrinks by p / (p + 10).
    """
    weights = np.zeros(relations.naming.shape[0])
    weights[list(liked)] = list(liked.values())
    weights /= weights.sum()
    co_naming, pages = _mean_cosines(relations.naming, weights), np.diff(relations.naming.indptr)
    usual = _USUAL_SHARE * np.median(co_naming[list(liked)])
    co_naming = (co_naming * pages + usual * _PAGES_OF_DOUBT) / (pages + _PAGES_OF_DOUBT)
    typical = np.median(pages[list(liked)])
    power = _CO_NAMING_POWER * typical / (typical + _PAGES_OF_DOUBT)
    described = _mean_cosines(relations.descriptions, weights)
    return (co_naming + _LEAST_COSINE) ** power * (described + _LEAST_DESCRIPTION) ** _DESCRIPTION_POWER


def _mean_cosines(matrix: sparse.csr_array, weights: NDArray) -> NDArray:
    """Per row, the weighted sum of its cosines with the other rows. An empty row has 0."""
    matrix = matrix.astype(float)
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    inverse = np.divide(1, lengths, out=np.zeros(len(lengths)), where=lengths > 0)
    return (inverse * (matrix @ ((weights * inverse) @ matrix)) - weights).clip(0)


def _usable(model: Scorer, ties: NDArray, rows: Sequence[int]) -> NDArray:
    """In the order of `ties`, so that the order in which they were named changes no result."""
    distinct = np.unique(np.asarray(rows, int))
    distinct = distinct[model.usable[distinct]]
    return distinct[np.argsort(ties[distinct])]


class _Points:
    """The points that `rows` give: `floor` to every artist, and the sparse `above_floor` to their nearest.

    `closest` has, per artist, the row that scores it highest, or -1 if all rule it out.
    """

    def __init__(self, model: Scorer, rows: NDArray) -> None:
        size = len(model.usable)
        scale, depth = np.clip(_SHORT_LIST_SHARE * size, 1, _RANK_SCALE), min(size, _DEEPEST_RANK)
        by_rank = np.sqrt(scale / (scale + np.arange(depth)))
        self.floor, self.closest = by_rank[-1], np.full(size, -1)
        highest, columns, values = np.full(size, -np.inf), [], []
        for block in map(rows.take, row_blocks(len(rows), size)):
            for row, scores in zip(block, candidate_scores(model, block), strict=True):
                self.closest[scores > highest] = row
                np.maximum(highest, scores, out=highest)
                nearest = np.flatnonzero(scores > np.partition(scores, -depth)[-depth])
                # Equal scores all have the last of their ranks.
                ranks = np.searchsorted(np.sort(-scores[nearest]), -scores[nearest], side="right")
                columns.append(nearest.astype(np.int32))
                values.append(by_rank[ranks - 1] - self.floor)
        bounds = np.cumsum([0, *map(len, columns)])
        cells = np.concatenate(values), np.concatenate(columns), bounds
        self.above_floor = sparse.csr_array(cells, shape=(len(rows), size))

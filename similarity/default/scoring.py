"""The fitted arrays, and the score. Nothing here reads pages."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from artistspace.common.arrays import offsets, ranges
from artistspace.common.sparse import entry_rows

_VECTORS_AT_ONCE = 20_000


class Stored:
    """An attribute that is looked up in the model's arrays when it is used, so a file is read lazily."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, model: "DefaultScorer", owner: type) -> Any:
        model.__dict__[self._name] = array = model.arrays()[self._name]
        return array


class DefaultScorer:
    """A `Scorer`, with scores from 0 to 1:

        closeness(a, b) = ((1 + cosine of their vectors) / 2)²
        affinity(a, b)  = closeness × (1 + links × closeness) × prior(b)
        score(a, b)     = affinity / √(affinity² + 1)

    Links count only as far as the two are close anyway, since pages also name artists by way of contrast.
    Sums are taken in double precision and kept in single. So their order, which follows the list's order
    and the number of threads, leaves the rankings as they are.
    """

    vectors = Stored()
    """A row of length 1 per artist, or of zeros if nothing is known of it."""
    links = Stored()
    """Artists by artists: how much pages name the two together."""
    guides = Stored()
    """Artists by artists: the weights of each one's nearest landmarks. It borrows their links."""
    borrowing = Stored()
    """One number: how much borrowed links count."""
    priors = Stored()
    profiles = Stored()
    """Artists by features: the dictionary's terms, the `words`, then the artists' names."""
    view_ends = Stored()
    """The columns at which the terms, the words and the names end."""
    idf = Stored()
    vocabulary = Stored()
    """UTF-8, a word a line, the commonest first."""
    function_words = Stored()
    """As `languages.function_word_weights` gives them."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._arrays = arrays

    def arrays(self) -> Mapping[str, Any]:
        return self._arrays

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self._arrays),)

    @cached_property
    def words(self) -> list[str]:
        return self.vocabulary.tobytes().decode().splitlines()

    @cached_property
    def usable(self) -> NDArray[np.bool_]:
        return self.priors > 0

    def scores(self, rows: NDArray) -> NDArray:
        rows = np.asarray(rows)
        values = as_scores(self.affinities(rows))
        values[np.arange(len(rows)), rows] = 1
        return values

    def affinities(self, rows: NDArray) -> NDArray:
        return self.affinities_of(self.vectors[rows], self.all_links(rows))

    def affinities_of(self, vectors: NDArray, links: sparse.csr_array) -> NDArray:
        """Of any artists, fitted or new, with all the fitted ones."""
        values = self.closeness(vectors)
        cells = entry_rows(links), links.indices
        values[cells] += links.data * values[cells] ** 2
        values *= self.priors
        return values

    def all_links(self, rows: NDArray) -> sparse.csr_array:
        """Their own, and those that they borrow."""
        guides = self.guides
        sizes = guides.indptr[rows + 1] - guides.indptr[rows]
        entries, starts = ranges(guides.indptr[rows], sizes), offsets(sizes)[:-1]
        weights = np.insert(guides.data[entries].astype(float) * float(self.borrowing[0]), starts, 1)
        return self._summed_links(
            weights, np.insert(guides.indices[entries], starts, rows), offsets(sizes + 1)
        )

    def borrowed(self, guides: sparse.csr_array) -> sparse.csr_array:
        """The guides' links. They stand in for those that a little-known artist lacks."""
        weights = guides.data.astype(float) * float(self.borrowing[0])
        return self._summed_links(weights, guides.indices, guides.indptr)

    def _summed_links(self, weights: NDArray, sources: NDArray, bounds: NDArray) -> sparse.csr_array:
        used, columns = np.unique(sources, return_inverse=True)
        cells = weights, columns.astype(np.int32), bounds.astype(np.int32)
        return sparse.csr_array(cells, shape=(len(bounds) - 1, len(used))) @ self.links[used]

    @cached_property
    def _first_vectors(self) -> NDArray:
        """In most lists these are all, and converting them is a third of an answer's time."""
        return self.vectors[:_VECTORS_AT_ONCE].astype(float)

    def closeness(self, vectors: NDArray) -> NDArray:
        """1 for the same direction, 0.25 for unrelated artists and 0 for opposites."""
        values, queries = np.empty((len(vectors), len(self.vectors))), vectors.astype(float)
        for start in range(0, len(self.vectors), _VECTORS_AT_ONCE):
            part = slice(start, start + _VECTORS_AT_ONCE)
            values[:, part] = queries @ (self.vectors[part].astype(float) if start else self._first_vectors).T
        values += 1
        values *= values
        values /= 4
        return values


def as_scores(affinities: NDArray) -> NDArray:
    affinities /= np.sqrt(affinities * affinities + 1)
    return affinities.astype(np.float32).astype(float)

"""One variant of Schedl et al. (2011), fitted to a collection."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from artistspace.common.errors import UsageError
from artistspace.common.progress import Progress
from artistspace.common.sparse import reduce_rows, with_values
from artistspace.common.workers import Workers
from artistspace.crawler.artists.artist import Artist
from artistspace.features import weighting
from artistspace.features.corpus import Corpus
from artistspace.features.dictionary import Dictionary, terms_in
from artistspace.features.page_counts import PageCounts
from artistspace.indexer.tokenising.tokens import Phrase
from artistspace.similarity.model import FitInputs, Placed, Reason, TextScores, is_little
from artistspace.similarity.variants import measures
from artistspace.similarity.variants.names import Variant, parse_variant
from artistspace.similarity.variants.vectors import Vectors

LAYOUT = 1
PAGE_ARRAYS = ()

_FEW_TERMS = (3, 30)  # the bounds of the threshold for little evidence


class VariantModel:
    """A `Model`. `frequencies` and `weights` are CSR, artists by terms."""

    def __init__(
        self, variant: Variant, frequencies: sparse.csr_array, idf: NDArray, vectors: Vectors, offset: float
    ) -> None:
        self.variant = variant
        self.frequencies = frequencies
        self.idf = idf
        self._vectors = vectors
        self._offset = offset

    @classmethod
    def fit(cls, counts: PageCounts, variant: Variant) -> "VariantModel":
        pages = weighting.normalise_pages(counts.counts, variant.normalisation)
        frequencies = weighting.aggregate(pages, counts.owners, variant.aggregation)
        statistics = weighting.TermStatistics.of(frequencies if variant.unit == "vd" else pages)
        idf = weighting.inverse_document_frequency(statistics, variant.idf)
        vectors = Vectors(weighting.weigh(frequencies, weighting.TF[variant.tf](frequencies), idf))
        return cls(variant, frequencies, idf, vectors, measures.offset(vectors, variant.measure))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "VariantModel":
        variant, frequencies = parse_variant(str(arrays["variant"][0])), arrays["frequencies"]
        vectors = Vectors(with_values(frequencies, arrays["weights"]), squares=arrays["squares"])
        return cls(variant, frequencies, arrays["idf"], vectors, float(arrays["offset"][0]))

    def arrays(self) -> Mapping[str, Any]:
        return {
            "variant": np.array([str(self.variant)]),
            "frequencies": self.frequencies,
            "idf": self.idf,
            "weights": self._vectors.weights.data,
            "squares": self._vectors.squares,
            "offset": np.array([self._offset]),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent the arrays, not what is derived from them."""
        return type(self).from_arrays, (self.arrays(),)

    @cached_property
    def weights(self) -> sparse.csr_array:
        weights = self._vectors.weights.copy()
        weights.eliminate_zeros()
        return weights

    def term_weights(self, rows: list[int] | None = None) -> sparse.csr_array:
        return self.weights if rows is None else self.weights[rows]

    @cached_property
    def usable(self) -> NDArray[np.bool_]:
        if self.variant.measure == "JEFF":  # it ignores negative weights
            weights = self._vectors.weights
            return reduce_rows(np.maximum, weights, weights.data) > 0
        return self._vectors.squares > 0

    def scores(self, rows: NDArray) -> NDArray:
        comparison = measures.Comparison(self._vectors, np.asarray(rows))
        scores = measures.settle_ties(measures.similarities(comparison, self.variant.measure))
        if self.variant.measure in ("EUCL", "JEFF"):
            scores += self._offset
        return scores

    @property
    def little_evidence(self) -> NDArray[np.bool_]:
        return is_little(np.diff(self.frequencies.indptr), *_FEW_TERMS)

    def reasons(
        self, row: int, other: int, artists: Sequence[Artist], dictionary: Dictionary
    ) -> list[Reason]:
        """Each shared term's part of the sum in the measure. Under EUCL, it shortens the distance."""
        mine, theirs = self.weights[[row, other]].toarray()
        if self.variant.measure == "INNER_ALT":
            parts = theirs * (self.frequencies[[row]].toarray()[0] > 0)
        elif self.variant.measure == "JEFF":
            parts = np.zeros(len(mine))
            shared = (mine > 0) & (theirs > 0)
            p, q = (weights[shared] / weights[weights > 0].sum() for weights in (mine, theirs))
            parts[shared] = p * np.log1p(q / p) + q * np.log1p(p / q)
        else:
            parts = mine * theirs
        total = parts[parts > 0].sum()
        return [
            Reason("term", dictionary.terms[at], float(parts[at] / total))
            for at in np.flatnonzero(parts > 0).tolist()
        ]

    def score_text(self, text: Phrase, dictionary: Dictionary) -> TextScores:
        """The cosine of each artist's weights with the IDF of the description's terms."""
        columns = terms_in(text, dictionary)
        query = self.idf[columns]
        lengths = np.sqrt(self.weights.power(2).sum(axis=1)) * np.linalg.norm(query)
        parts = self.weights[:, columns].toarray().T * query[:, None] / np.where(lengths > 0, lengths, np.inf)
        return TextScores(np.round(parts.sum(axis=0), 9), [[dictionary.phrases[at]] for at in columns], parts)

    def pages_of(self, row: int, corpus: Corpus) -> NDArray:
        return corpus.docs_of(row)

    @property
    def doubtful(self) -> NDArray[np.bool_]:
        return np.zeros(len(self.usable), bool)

    def place(self, texts: Sequence[str], artists: Sequence[Artist], dictionary: Dictionary) -> Placed:
        raise UsageError(
            "The paper's variants have no space to place a new artist in. Use the default model."
        )


def fit(name: str, inputs: FitInputs, threads: Workers, progress: Progress) -> VariantModel:
    return VariantModel.fit(inputs.page_counts(), parse_variant(name))


load = VariantModel.from_arrays

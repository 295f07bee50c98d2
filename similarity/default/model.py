"""The default model. What reads text is imported when it is used, so that a warm answer stays quick."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from artistspace.common.progress import Progress
from artistspace.common.sparse import row_of, unit_rows
from artistspace.common.workers import Workers
from artistspace.crawler.artists.artist import Artist
from artistspace.features.corpus import Corpus
from artistspace.features.dictionary import Dictionary
from artistspace.indexer.tokenising.tokens import Phrase
from artistspace.similarity.default.reasons import reasons_for
from artistspace.similarity.default.scoring import Stored
from artistspace.similarity.default.search import SearchableScorer
from artistspace.similarity.model import FitInputs, Placed, Reason, TextScores, is_little

if TYPE_CHECKING:
    from artistspace.similarity.default.placing import Placer
    from artistspace.similarity.default.text_query import TextIndex

LAYOUT = 1
"""Of the arrays, as space files store them."""
PAGE_ARRAYS = ("page_weights",)
"""Those that mean nothing without the index."""

_FEW_WORDS = (150, 600)


class DefaultModel(SearchableScorer):
    """A `Model`."""

    amounts = Stored()
    """About how many words were read of each artist."""
    doubtful = Stored()
    page_weights = Stored()
    """Artists by documents: how much each of an artist's pages is about it. A namesake's has 0."""

    _placer: "Placer | None" = None
    _text_index: "TextIndex | None" = None

    def term_weights(self, rows: list[int] | None = None) -> sparse.csr_array:
        profiles = self.profiles if rows is None else self.profiles[rows]
        return unit_rows(profiles[:, : self.view_ends[0]]).astype(np.float32)

    @cached_property
    def little_evidence(self) -> NDArray[np.bool_]:
        return is_little(self.amounts, *_FEW_WORDS)

    def reasons(
        self, row: int, other: int, artists: Sequence[Artist], dictionary: Dictionary
    ) -> list[Reason]:
        return reasons_for(self, row, other, artists, dictionary)

    def score_text(self, text: Phrase, dictionary: Dictionary) -> TextScores:
        from artistspace.similarity.default.text_query import TextIndex

        self._text_index = self._text_index or TextIndex(self, dictionary)
        return self._text_index.scores(text)

    def place(self, texts: Sequence[str], artists: Sequence[Artist], dictionary: Dictionary) -> Placed:
        from artistspace.similarity.default.placing import Placer

        self._placer = self._placer or Placer(self, artists, dictionary)
        return self._placer.place(texts)

    def pages_of(self, row: int, corpus: Corpus) -> NDArray:
        docs, weights = row_of(self.page_weights, row)
        ranked = corpus.docs_of(row)
        ranked = ranked[np.isin(ranked, docs)]
        return ranked[np.argsort(-weights[np.searchsorted(docs, ranked)], kind="stable")]


def fit(name: str, inputs: FitInputs, threads: Workers, progress: Progress) -> DefaultModel:
    from artistspace.similarity.default import fitting

    def read() -> fitting.Reading:
        with inputs.readers() as workers:
            mentions = partial(inputs.mentions, workers)
            return fitting.read(inputs.corpus(), inputs.dictionary(), workers, progress, mentions)

    return DefaultModel(fitting.fit_to(read(), threads=threads, progress=progress))


load = DefaultModel

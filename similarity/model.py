"""What a model is fitted on, and what queries, exports and evaluations may ask of it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from artistspace.common.progress import Progress
from artistspace.common.workers import Workers
from artistspace.crawler.artists.artist import Artist
from artistspace.features.corpus import Corpus
from artistspace.features.dictionary import Dictionary
from artistspace.features.page_counts import PageCounts
from artistspace.indexer.tokenising.tokens import Phrase

if TYPE_CHECKING:
    from artistspace.features.mentions.find import FoundMentions
from artistspace.similarity.records import Kind as Kind
from artistspace.similarity.records import Reason as Reason

_LITTLE_SHARE = 0.15


class TextScores(NamedTuple):
    """How well each artist fits a text. `parts` has a column per artist and a row per entry of `phrases`.

    An entry is a phrase of the text, followed by others of the same stem.
    """

    scores: NDArray
    phrases: Sequence[Sequence[Phrase]]
    parts: NDArray


class FitInputs(Protocol):
    """Each is worked out when it is called, so a model pays only for those that it reads."""

    def corpus(self) -> Corpus: ...

    def dictionary(self) -> Dictionary: ...

    def page_counts(self) -> PageCounts: ...

    def mentions(self, workers: Workers) -> "FoundMentions": ...

    def readers(self) -> AbstractContextManager[Workers]:
        """The workers that read pages: this machine's threads, or a cluster."""


class Scorer(Protocol):
    """All that neighbours and evaluation need. A row is an artist's index among those with a usable page."""

    @property
    def usable(self) -> NDArray[np.bool_]:
        """Per artist, whether there is anything to compare. The others get no neighbours and are none."""

    def scores(self, rows: NDArray) -> NDArray:
        """A new array of `rows` by all artists, higher for more alike.

        Only `Exclusions` make a score infinite. A row does not depend on which others are asked for.
        """


class Placed(Scorer, Protocol):
    """New artists. `usable` and the rows of `scores` are theirs, and the columns are the fitted artists."""

    @property
    def vectors(self) -> NDArray[np.float32]: ...


class Model(Scorer, Protocol):
    """A fitted model. Only the methods that take a `Corpus` may read pages."""

    def term_weights(self, rows: list[int] | None = None) -> sparse.csr_array:
        """These artists, or all, by the dictionary's terms."""

    @property
    def little_evidence(self) -> NDArray[np.bool_]:
        """Per artist, whether the model knows far less of it than is usual."""

    @property
    def doubtful(self) -> NDArray[np.bool_]:
        """Per artist, whether its pages leave it open which of several namesakes it is."""

    def arrays(self) -> Mapping[str, Any]:
        """The whole state as NumPy and CSR arrays, which `ModelModule.load` takes back."""

    def reasons(
        self, row: int, other: int, artists: Sequence[Artist], dictionary: Dictionary
    ) -> list[Reason]:
        """What makes up the score of `other` as a neighbour of `row`, in no order."""

    def score_text(self, text: Phrase, dictionary: Dictionary) -> TextScores:
        """How well each artist fits a description."""

    def place(self, texts: Sequence[str], artists: Sequence[Artist], dictionary: Dictionary) -> Placed:
        """Place a new artist for each text. A model that cannot do so raises `UsageError`."""

    def pages_of(self, row: int, corpus: Corpus) -> NDArray:
        """The artist's documents, the most telling first."""


class ModelModule(Protocol):
    """What the `model.py` of each folder in the registry defines."""

    LAYOUT: int
    """The version of the arrays, for space files. `load` must take those of every earlier one too."""
    PAGE_ARRAYS: tuple[str, ...]
    """The arrays that serve only to quote pages. `load` does without them."""

    def fit(self, name: str, inputs: FitInputs, threads: Workers, progress: Progress) -> Model: ...

    def load(self, arrays: Mapping[str, Any]) -> Model: ...


def is_little(amounts: NDArray, least: float, most: float) -> NDArray[np.bool_]:
    """Whether each amount is under 15% of the median, with that threshold kept from `least` to `most`."""
    return amounts < np.clip(_LITTLE_SHARE * np.median(amounts), least, most)


def tie_order(ids: Iterable[str]) -> NDArray[np.uint64]:
    """A hash of each id. The lower wins a tie, so that the order of a list cannot leak its labels."""
    digests = b"".join(hashlib.blake2b(each.encode(), digest_size=8).digest() for each in ids)
    return np.frombuffer(digests, dtype="<u8")

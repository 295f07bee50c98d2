"""What the pages say outright, whatever the model: who belongs to whom, is named where and plays what."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from artistspace.common.sparse import row_of
from artistspace.common.workers import INLINE, Workers
from artistspace.features.corpus import Corpus
from artistspace.features.dictionary import Dictionary, built_in_terms

if TYPE_CHECKING:
    from artistspace.features.mentions.find import Mentions
from artistspace.similarity.records import Relation as Relation

_AS_PART: tuple[Relation, ...] = ("member", "side project")
_AS_WHOLE: tuple[Relation, ...] = ("group", "main act")


class Relations(NamedTuple):
    """`naming` is artists by documents, true where the page names the artist. It holds no text.

    `memberships` has a row per tie: the part, the whole, and 0 for a member or 1 for a side project.
    `descriptions` is artists by `terms` (UTF-8, one a line): the weights of the genres and moods.
    """

    naming: sparse.csr_array
    memberships: NDArray
    descriptions: sparse.csr_array
    terms: NDArray

    @classmethod
    def of(
        cls, corpus: Corpus, mentions: "Mentions", threads: Workers = INLINE, processes: Workers = INLINE
    ) -> "Relations":
        """Memberships are found by regular expressions, which only `processes` can run side by side."""
        from artistspace.features.descriptions import weigh_descriptions
        from artistspace.features.memberships import find_memberships, titled_pages

        mentions = mentions.only(mentions.certainties >= 0.5)
        cells = np.ones(len(mentions.docs), bool), (mentions.artists, mentions.docs)
        naming = sparse.csr_array(cells, shape=(len(corpus.artists), corpus.index.size))
        dictionary = Dictionary.of(built_in_terms(["genres", "moods"]))
        subjects = titled_pages(corpus)
        descriptions = weigh_descriptions(corpus, mentions, subjects, dictionary, threads)
        terms = np.frombuffer("\n".join(dictionary.terms).encode(), np.uint8)
        return cls(naming, find_memberships(corpus, mentions, subjects, processes), descriptions, terms)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Relations":
        return cls(*(arrays[name] for name in cls._fields))

    def described_as(self, row: int) -> dict[str, float]:
        terms, (columns, weights) = _lines(self.terms.tobytes()), row_of(self.descriptions, row)
        return {
            terms[column]: weight for column, weight in zip(columns.tolist(), weights.tolist(), strict=True)
        }

    def pages_naming(self, row: int) -> NDArray:
        return row_of(self.naming, row)[0]

    def pages_naming_both(self, row: int, other: int) -> NDArray:
        return np.intersect1d(self.pages_naming(row), self.pages_naming(other), assume_unique=True)

    def relation(self, row: int, other: int) -> Relation:
        parts, wholes, kinds = self.memberships.T
        for names, part, whole in (_AS_PART, other, row), (_AS_WHOLE, row, other):
            if len(found := kinds[(parts == part) & (wholes == whole)]):
                return names[found.max()]
        return ""

    def relatives(self, rows: Sequence[int]) -> list[int]:
        """The members, groups, side projects and main acts of these artists."""
        parts, wholes, _ = self.memberships.T
        return np.union1d(parts[np.isin(wholes, rows)], wholes[np.isin(parts, rows)]).tolist()


@lru_cache(1)
def _lines(text: bytes) -> list[str]:
    return text.decode().split("\n")

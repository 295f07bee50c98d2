"""Why two artists are close, under any model: reasons, quotations and pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from artistspace.common.sparse import row_of
from artistspace.crawler.artists.artist import Artist
from artistspace.features.corpus import Corpus
from artistspace.features.dictionary import Dictionary
from artistspace.indexer.tokenising.tokens import Phrase, label_phrases
from artistspace.similarity.model import Model, Reason
from artistspace.similarity.quotes import Quote, Quoter
from artistspace.similarity.records import Page as Page
from artistspace.similarity.relations import Relation, Relations
from artistspace.similarity.summary import summarise_pair

_PAGES_SHOWN = 3


@dataclass(frozen=True)
class Term:
    term: str
    weight: float


@dataclass(frozen=True)
class Explanation:
    """`pages` count for both artists, or name both."""

    why: str
    relation: Relation
    reasons: tuple[Reason, ...]
    quotes: tuple[Quote, ...] = ()
    pages: tuple[Page, ...] = ()


def telling_terms(model: Model, dictionary: Dictionary, row: int, limit: int = 20) -> list[Term]:
    columns, weights = row_of(model.term_weights([row]), 0)
    order = np.argsort(-weights, kind="stable")[:limit]
    return [Term(dictionary.terms[columns[at]], float(weights[at])) for at in order if weights[at] > 0]


class Explainer:
    """Explains the neighbours of one answer. Without a `corpus` there are no quotations and no pages."""

    def __init__(
        self,
        model: Model,
        relations: Relations,
        artists: Sequence[Artist],
        dictionary: Dictionary,
        corpus: Corpus | None,
    ) -> None:
        self._model, self._relations, self._artists, self._dictionary = model, relations, artists, dictionary
        self._quoter = Quoter(corpus) if corpus else None
        self._pages: dict[int, list[int]] = {}

    def explain(self, row: int, other: int, limit: int = 8) -> Explanation:
        """For `other` as a neighbour of `row`, with its `limit` largest reasons."""
        reasons = self._model.reasons(row, other, self._artists, self._dictionary)
        reasons.sort(key=lambda reason: (-reason.share, reason.label))
        why = summarise_pair(self._relations, self._artists, row, other, reasons)
        explanation = Explanation(why, self._relations.relation(row, other), _shown(reasons, limit))
        if self._quoter is None:
            return explanation
        docs, index = self._common_pages(self._quoter.corpus, row, other), self._quoter.corpus.index
        # Only the neighbour's own styles, so that a namesake is not quoted; above all the shared ones.
        own, mine = self._relations.described_as(other), self._relations.described_as(row)
        values = {term: weight / max(own.values()) + (term in mine) for term, weight in own.items()}
        terms = dict(zip(label_phrases(list(values)), values.values(), strict=True))
        quotes = (
            self._quoter.on_pair(row, other, docs),
            self._quoter.on_artist(other, self._pages[other], terms),
        )
        pages = map(Page, index.urls(docs[:_PAGES_SHOWN]), index.titles(docs[:_PAGES_SHOWN]))
        return replace(explanation, quotes=tuple(filter(None, quotes)), pages=tuple(pages))

    def _common_pages(self, corpus: Corpus, row: int, other: int) -> list[int]:
        """The documents that count for both artists or name them, first those that count the most for one."""
        for each in {row, other} - self._pages.keys():
            self._pages[each] = self._model.pages_of(each, corpus).tolist()
        own = [self._pages[row], self._pages[other]]
        mine, theirs = (
            {*docs, *self._relations.pages_naming(each).tolist()}
            for docs, each in zip(own, (row, other), strict=True)
        )
        ranks: dict[int, int] = {}
        for rank, doc in (entry for docs in own for entry in enumerate(docs)):
            ranks[doc] = min(rank, ranks.get(doc, rank))
        return sorted(mine & theirs, key=lambda doc: (ranks.get(doc, len(ranks)), doc))


def quote_about(model: Model, quoter: Quoter, row: int, terms: Mapping[Phrase, float]) -> Quote | None:
    """A sentence on the artist's music, from its pages that count the most."""
    return quoter.on_artist(row, model.pages_of(row, quoter.corpus).tolist(), terms)


def _shown(found: list[Reason], limit: int) -> tuple[Reason, ...]:
    """The largest reasons, but half of the room is kept for terms, which say what the music is like."""
    terms = [at for at, reason in enumerate(found) if reason.kind == "term"][: limit // 2]
    others = [at for at in range(len(found)) if at not in terms][: limit - len(terms)]
    return tuple(found[at] for at in sorted(terms + others))

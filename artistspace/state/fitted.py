"""What is worked out from a snapshot, and cached: counts, models and neighbours."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from artistspace.common.progress import Notify, Progress
from artistspace.common.recent import RecentlyUsed
from artistspace.common.workers import Workers
from artistspace.crawler.store.outcomes import search_remarks
from artistspace.features.corpus import Corpus
from artistspace.features.dictionary import Dictionary
from artistspace.features.page_counts import PageCounts
from artistspace.features.term_spaces import TermSpace, count_dictionary, count_term_space
from artistspace.indexer.tokenising.tokens import phrases
from artistspace.similarity.model import Model
from artistspace.similarity.registry import DEFAULT, model_module, model_name
from artistspace.similarity.relations import Relations
from artistspace.state.cache import Arrays, cache_key, pack, unpack
from artistspace.state.options import Terms, resolve_terms, terms_key
from artistspace.state.snapshot import Snapshot
from artistspace.state.space import Space, Value
from artistspace.workers.choice import open_workers

if TYPE_CHECKING:
    from artistspace.features.mentions.find import FoundMentions

_KEPT_IN_MEMORY = 12
_WORTH_PROCESSES = 50_000  # pages; starting them takes a second


class Fitted:
    """Safe to share between threads."""

    def __init__(self, snapshot: Snapshot, workers: int | None, progress: Progress, notify: Notify) -> None:
        self.snapshot, self.workers, self.progress, self.notify = snapshot, workers, progress, notify
        self._cache = snapshot.cache("results", snapshot.key)
        self._memory = RecentlyUsed(_KEPT_IN_MEMORY)
        self.roster = snapshot

    def limited(self, max_pages: int) -> "Fitted":
        return Fitted(self.snapshot.limited(max_pages), self.workers, self.progress, self.notify)

    def with_pages(self) -> "Fitted":
        """Where a space file refuses."""
        return self

    def provenance(self, dictionary: Terms = None) -> dict[str, Any]:
        return self.snapshot.provenance(resolve_terms(dictionary, self.notify))

    @property
    def version(self) -> str:
        """Changes with all that answers rest on."""
        genres = [artist.genre for artist in self.snapshot.ranked]
        return cache_key(self.snapshot.key, genres, self.snapshot.exclusions.key)

    def cached(self, inputs: object, compute: Callable[[], Arrays], load: Callable[[Arrays], Value]) -> Value:
        """Compute once for this snapshot and these other `inputs`; keep it on disk and in memory."""
        key = cache_key(inputs, self.snapshot.max_pages)
        return self._memory.get(key, lambda: load(self._cache.get(key, compute)))

    def page_counts(self, dictionary: Terms = None) -> PageCounts:
        self.snapshot.check_has_pages()
        terms, corpus = resolve_terms(dictionary, self.notify), self.snapshot.corpus

        def count() -> Arrays:
            if isinstance(terms, Dictionary):
                names, counts = terms.terms, count_dictionary(corpus, terms)
            else:
                names, counts = count_term_space(corpus, terms)
            return {"terms": pack(names), "counts": counts}

        def load(arrays: Arrays) -> PageCounts:
            names = unpack(arrays["terms"])
            return PageCounts(arrays["counts"], corpus.owners, names, [*corpus.artists], [*corpus.unplaced])

        return self.cached(["counts", terms_key(terms)], count, load)

    def dictionary(self, dictionary: Terms = None) -> Dictionary:
        """The terms of the count matrix's columns, whether given or drawn from the pages."""
        terms = resolve_terms(dictionary, self.notify)
        if isinstance(terms, Dictionary):
            return terms
        names = self.page_counts(terms).terms
        return Dictionary(names, phrases(names))

    def space(self, model: str = DEFAULT, dictionary: Terms = None, scheduler: Any = None) -> Space:
        """With a `scheduler`, the pages are read on that cluster."""
        name, terms = model_name(model), resolve_terms(dictionary, self.notify)
        self.snapshot.check_has_pages()
        module = model_module(name)

        def fit() -> Arrays:
            with open_workers(self.workers, threads=True) as threads:
                return module.fit(name, _Inputs(self, terms, scheduler), threads, self.progress).arrays()

        fitted = self.cached(["model", name, terms_key(terms)], fit, module.load)
        return WorkspaceSpace(name, fitted, self, terms)

    def mentions(self, workers: Workers | None = None) -> "FoundMentions":
        """Found once, for the fit, the relations and the popularity."""
        from artistspace.features.mentions.find import FoundMentions, find_mentions

        def find() -> Arrays:
            with open_workers(self.workers, threads=True) as threads:
                return find_mentions(self.snapshot.corpus, workers or threads).arrays()

        return self.cached("mentions", find, FoundMentions.from_arrays)

    def relations(self) -> Arrays:
        def find() -> Arrays:
            corpus, mentions = self.snapshot.corpus, self.mentions().mentions
            count = self.workers if corpus.index.size > _WORTH_PROCESSES else 1
            with open_workers(self.workers, threads=True) as threads, open_workers(count) as processes:
                return Relations.of(corpus, mentions, threads, processes)._asdict()

        return self.cached("relations", find, dict)

    def pages_naming(self) -> NDArray:
        """Per row, how many of the pages in use name the artist."""

        def count() -> Arrays:
            mentions, corpus = self.mentions().mentions, self.snapshot.corpus
            named = mentions.per_page(mentions.certainties >= 0.5, (corpus.index.size, len(corpus.artists)))
            return {"pages": named.sum(axis=0)}

        return self.cached("naming", count, lambda arrays: arrays["pages"])

    def identities(self) -> Arrays:
        """Whom the pages are about, as the default model judges it. This is far quicker than its fit.

        Per row: `is_named` by one of its own pages, and `doubtful`. Per entry of the corpus: `is_namesakes`.
        """

        def judge() -> Arrays:
            from artistspace.similarity.default.namesakes import identities

            return identities(self.snapshot.corpus, self.mentions(), self.dictionary())

        return self.cached("identities", judge, dict)


@dataclass(frozen=True)
class _Inputs:
    fitted: Fitted
    terms: Dictionary | TermSpace
    scheduler: Any

    def corpus(self) -> Corpus:
        return self.fitted.snapshot.corpus

    def dictionary(self) -> Dictionary:
        return self.fitted.dictionary(self.terms)

    def page_counts(self) -> PageCounts:
        return self.fitted.page_counts(self.terms)

    def mentions(self, workers: Workers) -> "FoundMentions":
        return self.fitted.mentions(workers)

    def readers(self) -> AbstractContextManager[Workers]:
        return open_workers(self.fitted.workers, self.scheduler, threads=True)


class WorkspaceSpace(Space):
    def __init__(self, name: str, model: Model, fitted: Fitted, terms: Dictionary | TermSpace) -> None:
        self.name, self.fitted, self._terms = name, fitted, terms
        self.model = self.exclusions.applied_to(model)
        self.roster = fitted.snapshot
        self.workers, self.progress, self.notify = fitted.workers, fitted.progress, fitted.notify

    @property
    def corpus(self) -> Corpus:  # type: ignore[override]
        return self.fitted.snapshot.corpus

    @property
    def dictionary(self) -> Dictionary:
        return self.fitted.dictionary(self._terms)

    def cached(self, inputs: object, compute: Callable[[], Arrays], load: Callable[[Arrays], Value]) -> Value:
        return self.fitted.cached(
            [inputs, self.name, terms_key(self._terms), self.exclusions.key], compute, load
        )

    def facts(self, name: str) -> Arrays:
        return FACTS[name](self)

    def provenance(self) -> dict[str, Any]:
        return self.fitted.snapshot.provenance(self._terms, self.name)


# What `Space.facts` gives. A space file gets a copy of each, so none may hold a page's text.
def _doubted(space: WorkspaceSpace) -> Arrays:
    """The rows whose search could not tell who the artist is."""
    snapshot = space.fitted.snapshot
    with snapshot.folder.open_store() as store:
        ids = search_remarks(store)
    return {"rows": np.array([snapshot.rows[each] for each in ids if each in snapshot.rows], int)}


FACTS: dict[str, Callable[[WorkspaceSpace], Arrays]] = {
    "exclusions": lambda space: space.fitted.snapshot.exclusions._asdict(),
    "relations": lambda space: space.fitted.relations(),
    "doubted": _doubted,
    "popularity": lambda space: {"pages": space.fitted.pages_naming()},
}

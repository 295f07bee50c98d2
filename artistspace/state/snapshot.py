"""One state of a workspace, as queries see it: the published index, the artists and their pages."""

import copy
from dataclasses import astuple
from functools import cached_property
from typing import Any

import numpy as np

from artistspace.common.errors import NoAnswer
from artistspace.crawler.store.corrected import CorrectedArtists
from artistspace.crawler.store.corrections import Correction
from artistspace.crawler.store.store import Store
from artistspace.features.corpus import Corpus, Listing, read_listing
from artistspace.features.dictionary import Dictionary
from artistspace.features.term_spaces import TermSpace
from artistspace.indexer.freshness import is_up_to_date
from artistspace.indexer.manifest import published
from artistspace.indexer.reader import PageIndex
from artistspace.similarity.exclusions import Exclusions
from artistspace.state.cache import SMALLEST_LIMIT, Arrays, Cache, cache_key, pack, unpack
from artistspace.state.folder import Folder, state_of
from artistspace.state.options import terms_key
from artistspace.state.packed_artists import PackedRoster, pack_roster
from artistspace.state.provenance import crawl_provenance
from artistspace.state.roster import Roster


class Snapshot(PackedRoster):
    """Safe to share between threads. `key` is a digest of all that a model can read.

    `exclusions` are no part of it, since they need no refit.
    """

    no_row_advice = Roster.no_row_advice
    max_pages: int | None = None

    def __init__(self, folder: Folder, state: str) -> None:
        self.folder, self.state = folder, state
        self.index = PageIndex.open(folder.index)
        self._text_mode = manifest.text_mode if (manifest := published(folder.index)) else None
        with folder.open_store() as store, store.reading():
            self._revision = store.revision
            listings = self.cache("listing", cache_key(store.revision, self.index.generation))
            arrays = dict(listings.get("all", lambda: self._read(store)))
        super().__init__(arrays)
        self.listing = Listing(*(arrays[field] for field in Listing._fields))
        self.exclusions = Exclusions.from_arrays(arrays)
        self._rejected = arrays["rejected"]
        self.key: str = unpack(arrays["key"])

    def _read(self, store: Store) -> Arrays:
        corrected = CorrectedArtists(store)
        listing, rejected = read_listing(
            store, corrected, self.index, store.setting("keep_duplicates", False)
        )
        corpus = Corpus.of(self.index, corrected.artists, listing, rejected)
        roster = Roster(corrected.artists, corpus.artists)
        names = [[artist.id, artist.name, artist.aliases] for artist in (*corpus.artists, *corpus.unplaced)]
        key = cache_key(
            self.index.generation, names, corpus.owners, corpus.docs, corpus.ranks, corpus.rejected
        )
        return {
            **listing._asdict(),
            **pack_roster(roster),
            **_exclusions(corrected, roster)._asdict(),
            "correction_rows": pack([astuple(each) for each in corrected.corrections]),
            "rejected": rejected,
            "key": pack(key),
        }

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.of(self.index, self.artists, self.listing, self._rejected)

    @property
    def corrections(self) -> list[Correction]:
        return [Correction(*each) for each in unpack(self._arrays["correction_rows"])]

    def limited(self, max_pages: int) -> "Snapshot":
        """The same, as if each artist had only its first `max_pages` pages in use."""
        entries, used = np.flatnonzero(self.listing.used), self.listing.used.copy()
        owners = self.listing.owners[entries]
        used[entries] = np.arange(len(owners)) - np.searchsorted(owners, owners) < max_pages
        limited = copy.copy(self)
        limited.max_pages, limited.listing = max_pages, self.listing._replace(used=used)
        limited.corpus = Corpus.of(self.index, self.artists, limited.listing, self._rejected)
        return limited

    @cached_property
    def listed_pages(self) -> list[int]:
        return np.flatnonzero(np.bincount(self.listing.pages)).tolist()

    def check_has_pages(self) -> None:
        if not self.ranked:
            raise NoAnswer(f"No artist in {self.folder.path} has a usable page. See 'artistspace status'.")

    def cache(self, name: str, state: str) -> Cache:
        """It may grow as large as the index, so that a larger workspace has room for its larger models."""
        limit = max(SMALLEST_LIMIT, sum(segment.entry.file_bytes for segment in self.index.segments))
        return Cache(self.folder.cache / name, state, limit, lambda: self.folder.is_latest(self.state))

    def is_up_to_date(self) -> bool:
        """Whether the store is still as it was read, and the index holds all of it."""
        with self.folder.open_store() as store, store.reading():
            is_unchanged = (
                store.revision == self._revision and store.setting("text", "main") == self._text_mode
            )
            is_marked = self.folder.is_indexed(state_of(self._revision, self.index.generation))
            return is_unchanged and (is_marked or is_up_to_date(self.index, store))

    def provenance(self, terms: Dictionary | TermSpace, model: str | None = None) -> dict[str, Any]:
        with self.folder.open_store() as store:
            crawl = crawl_provenance(store, self.listed_pages)
        return {"model": model, "dictionary": terms_key(terms), "text": self._text_mode, **crawl}


def _exclusions(corrected: CorrectedArtists, roster: Roster) -> Exclusions:
    def row(index: int) -> int:
        return roster.rows.get(roster.artists[index].id, -1)

    banned = [row(index) for _, index in corrected.of_kind("ban")]
    pairs = [(row(first), row(second)) for first, second in corrected.pairs("not-like")]
    return Exclusions.of([row for row in banned if row >= 0], [pair for pair in pairs if min(pair) >= 0])

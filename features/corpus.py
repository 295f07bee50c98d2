"""Which pages count for which artist. The index knows no artist, so this is worked out when reading."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artistspace.common.subset import Subset
from artistspace.crawler.artists.artist import Artist
from artistspace.crawler.store.corrected import CorrectedArtists, is_site
from artistspace.crawler.store.listing import all_listed
from artistspace.crawler.store.store import Store
from artistspace.indexer.duplicates import first_copies
from artistspace.indexer.freshness import indexed_pages
from artistspace.indexer.reader import PageIndex


class Listing(NamedTuple):
    """An entry per artist and listed page, sorted by artist, then rank.

    `owners` are indices into the list of all artists. `docs` is -1 for a page that the index lacks.
    `repeats` is the earlier entry of which this one is a copy, else -1. `corrections` is the number of
    the correction that says that the page is not about the artist, else 0.
    """

    owners: NDArray
    pages: NDArray
    ranks: NDArray
    docs: NDArray
    repeats: NDArray
    used: NDArray
    corrections: NDArray


def read_listing(
    store: Store, artists: CorrectedArtists, index: PageIndex, keep_duplicates: bool
) -> tuple[Listing, NDArray]:
    """The listing, and artist's index << 32 | document for each indexed page that a correction rejects."""
    owners, pages, ranks = _entries(store, artists)
    indexed = indexed_pages(index, store)
    docs = _docs_of(pages, index, indexed)
    rejections = list(artists.rejected_pages(store))
    numbers = {owner << 32 | page: each.number for owner, page, each in rejections}
    keys = owners << 32 | pages
    corrections = np.zeros(len(keys), int)
    for entry in np.flatnonzero(np.isin(keys, list(numbers))).tolist():
        corrections[entry] = numbers[keys.item(entry)]
    # A wrong page's copies are as wrong. But a site may be rejected for copying, and its source then counts.
    sites = [each.number for _, _, each in rejections if is_site(each.target)]
    is_sound = np.array([not problem for problem in index.problems] + [False])
    used = is_sound[docs] & ~np.isin(corrections, sites)
    repeats = np.full(len(docs), -1)
    if not keep_duplicates and used.any():
        sound = np.flatnonzero(used)
        originals = first_copies(index.fingerprints[docs[sound]], owners[sound])
        repeats[sound] = np.where(originals < 0, -1, sound[originals])
        np.maximum.at(corrections, repeats[repeats >= 0], corrections[repeats >= 0])
    rejected = np.union1d(np.array(list(numbers), np.int64), keys[corrections > 0])
    rejected_docs = _docs_of(rejected & 0xFFFFFFFF, index, indexed)
    listing = Listing(
        owners, pages, ranks, docs, repeats, used & (repeats < 0) & (corrections == 0), corrections
    )
    return listing, (rejected >> 32 << 32 | rejected_docs)[rejected_docs >= 0]


def _entries(store: Store, artists: CorrectedArtists) -> tuple[NDArray, NDArray, NDArray]:
    """Owners, pages and ranks. A page that two merged entries list keeps its better rank."""
    rows = np.fromiter(all_listed(store), dtype="i8,i8,i8")
    numbers, pages, ranks = (rows[name] for name in ("f0", "f1", "f2"))
    owners = np.array(artists.owners, np.int64)[np.searchsorted(artists.numbers, numbers)]
    order = np.lexsort((pages, ranks, owners))
    if len(artists.artists) < len(artists.entries):
        order = order[np.sort(np.unique((owners << 32 | pages)[order], return_index=True)[1])]
    return owners[order], pages[order], ranks[order]


def _docs_of(pages: NDArray, index: PageIndex, indexed: NDArray) -> NDArray:
    return np.where(np.isin(pages, indexed), np.searchsorted(index.page_ids, pages), -1)


@dataclass(frozen=True)
class Corpus:
    """`artists` have a usable page and `unplaced` have none.

    The arrays have an entry per artist and page in use, sorted by artist, then rank. `rejected` has
    row << 32 | document for each page that a correction says is not about an artist, whoever lists it.
    """

    index: PageIndex
    artists: Sequence[Artist]
    unplaced: Sequence[Artist]
    owners: NDArray
    docs: NDArray
    ranks: NDArray
    rejected: NDArray = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, index: PageIndex, artists: Sequence[Artist], listing: Listing, rejected: NDArray) -> "Corpus":
        """`rejected` is as `read_listing` gives it."""
        is_placed = np.bincount(listing.owners[listing.used], minlength=len(artists)) > 0
        rows, rejected = np.cumsum(is_placed) - 1, rejected[is_placed[rejected >> 32]]
        return cls(
            index,
            artists=Subset(artists, np.flatnonzero(is_placed)),
            unplaced=Subset(artists, np.flatnonzero(~is_placed)),
            owners=rows[listing.owners[listing.used]],
            docs=listing.docs[listing.used],
            ranks=listing.ranks[listing.used],
            rejected=rows[rejected >> 32] << 32 | rejected & 0xFFFFFFFF,
        )

    @cached_property
    def distinct_docs(self) -> NDArray:
        return np.flatnonzero(np.bincount(self.docs))

    def docs_of(self, row: int) -> NDArray:
        return self.docs[slice(*np.searchsorted(self.owners, [row, row + 1]))]

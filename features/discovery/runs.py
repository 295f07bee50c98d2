"""Runs of capitalised words, which may be names, with the words around them."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from artistspace.indexer.reader import PageIndex
from artistspace.indexer.tokenising.tokens import (
    BLOCK,
    FIRST_WORD,
    SENTENCE,
    TokenStream,
    only_texts,
    tokenise,
)

WINDOW = 3
LONGEST_NAME = 7
CAPITALISED = 0
"""In a context, stands for any capitalised word."""

# Lower-case words that are always inside a name, and those that may be.
_PARTICLES = ("de", "del", "van", "von", "der", "la", "le", "da", "di", "n")
_CONNECTORS = ("the", "and", "&", ",", "of", "in", "to", "at", "on", "for", "against", "s", "y", "et", "und")
_EVERYDAY_SHARE = 0.8
_BOUND_SHARE = 0.6
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Runs(NamedTuple):
    """An entry per run. `keys` are equal for runs of the same words, but for "the", "and" and the like."""

    keys: NDArray
    docs: NDArray
    positions: NDArray
    lengths: NDArray
    contexts: NDArray
    """The hashes of the `WINDOW` words or gaps before the run, and of those after it."""
    first_words: NDArray
    last_words: NDArray
    has_article: NDArray

    def only(self, chosen: NDArray) -> "Runs":
        return Runs(*(column[chosen] for column in self))


def word_hashes(words: Sequence[str]) -> NDArray:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32, len(words))


def name_keys(names: Sequence[str]) -> NDArray:
    """The key that each name has as a run."""
    stream = tokenise(names)
    return _keys(stream, word_hashes(stream.words), stream.starts[:-1], stream.starts[1:])


class WordCases(NamedTuple):
    """By word hash, ascending: how often the word has a capital inside a sentence, and how often none."""

    hashes: NDArray
    capitalised: NDArray
    lower: NDArray

    def lower_share(self, hashes: NDArray) -> NDArray:
        at = np.searchsorted(self.hashes, hashes)
        return (self.lower[at] + 0.1) / (self.lower[at] + self.capitalised[at] + 1)

    def is_everyday(self, hashes: NDArray) -> NDArray:
        """Whether the word's capital, if any, is mostly due to a sentence or a title."""
        is_seen_inside = self.capitalised[np.searchsorted(self.hashes, hashes)] > 0
        return ~is_seen_inside | (self.lower_share(hashes) > _EVERYDAY_SHARE)


def find_runs(index: PageIndex, docs: NDArray) -> tuple[Runs, WordCases]:
    runs, cases = [], []
    for segment, wanted in index.segments_with(docs):
        is_read = wanted >= 0
        stream = only_texts(segment.stream(), is_read)
        hashes = word_hashes(stream.words)
        previous = np.roll(stream.ids, 1)
        opens = (previous == SENTENCE) | (previous == BLOCK)
        inside, lower = (
            np.bincount(stream.ids[chosen], minlength=len(hashes))
            for chosen in (stream.capital & ~opens, ~stream.capital)
        )
        is_everyday = (lower > inside)[stream.ids]
        runs.append(_runs(stream, hashes, stream.capital & ~(opens & is_everyday), segment.docs[is_read]))
        cases.append((hashes, inside, lower))
    all_hashes, inside, lower = map(np.concatenate, zip(*cases, strict=True))
    distinct, which = np.unique(all_hashes, return_inverse=True)
    found = Runs(*map(np.concatenate, zip(*runs, strict=True)))
    in_order = found.only(np.lexsort((found.positions, found.docs)))
    return _without_short_forms(_joined(in_order)), WordCases(
        distinct, np.bincount(which, inside), np.bincount(which, lower)
    )


def _is_one_of(stream: TokenStream, words: Sequence[str]) -> NDArray:
    wanted = set(words)
    return np.fromiter(map(wanted.__contains__, stream.words), bool, len(stream.words))[stream.ids]


def _runs(stream: TokenStream, hashes: NDArray, is_capital: NDArray, docs: NDArray) -> Runs:
    is_article, is_particle = _is_one_of(stream, ["the"]), _is_one_of(stream, _PARTICLES)
    in_name = is_capital | (np.roll(is_capital, 1) & is_particle & np.roll(is_capital, -1))
    starts, ends = np.flatnonzero(np.diff(in_name, prepend=False)).reshape(-1, 2).T
    starts = starts + (is_article[starts] & (ends - starts > 1))
    keys = _keys(stream, hashes, starts, ends)
    kept = (ends - starts <= LONGEST_NAME) & (keys > 0)
    starts, ends = starts[kept], ends[kept]

    words = hashes[stream.ids]
    has_article = is_article[starts - 1]
    around = np.column_stack(
        [(starts - has_article)[:, None] + np.arange(-WINDOW, 0), ends[:, None] + np.arange(WINDOW)]
    ) % len(words)
    texts = np.searchsorted(stream.starts, starts, "right") - 1
    return Runs(
        keys=keys[kept],
        docs=docs[texts].astype(np.int32),
        positions=(starts - stream.starts[texts]).astype(np.int32),
        lengths=(ends - starts).astype(np.int32),
        contexts=np.where(is_capital[around] & ~is_article[around], np.uint32(CAPITALISED), words[around]),
        first_words=words[starts],
        last_words=words[ends - 1],
        has_article=has_article,
    )


def _keys(stream: TokenStream, hashes: NDArray, starts: NDArray, ends: NDArray) -> NDArray:
    """The sum of a stretch's word hashes, less its connectors, so that joined runs just add their keys."""
    spread = hashes.astype(np.uint64) * _MULTIPLIER
    spread ^= spread >> np.uint64(29)
    spread[np.isin(hashes, word_hashes(_CONNECTORS))] = 0
    spread[:FIRST_WORD] = 0
    sums = np.append(np.uint64(0), np.cumsum(spread[stream.ids]))
    return sums[ends] - sums[starts]


def words_between(runs: Runs) -> NDArray:
    """How far each run is from the next, not counting that one's article. Large at a page's end."""
    gaps = runs.positions[1:] - runs.has_article[1:] - (runs.positions + runs.lengths)[:-1]
    return np.append(np.where(np.diff(runs.docs) == 0, gaps, WINDOW + 1), WINDOW + 1)[: len(runs.docs)]


def _joined(runs: Runs) -> Runs:
    """Make one name of two that belong together, as in "Echo and the Bunnymen" and "Alice in Chains".

    They do where one seldom stands without the other, unless both look like whole names.
    """
    after = runs.contexts[:, WINDOW]
    between = words_between(runs)  # 0 where only an article parts them: "Rage Against the Machine"
    left = np.flatnonzero((between == 0) | ((between == 1) & np.isin(after, word_hashes(_CONNECTORS))))
    right = left + 1
    together, alone = _repeats(runs.keys[left] * _MULTIPLIER + runs.keys[right]), _repeats(runs.keys)
    is_single = runs.lengths == 1
    is_one = is_single[left] & (together >= _BOUND_SHARE * alone[left])
    is_one |= (is_single[left] | (is_single | runs.has_article)[right]) & (
        together >= _BOUND_SHARE * alone[right]
    )
    is_one &= (after[left] != word_hashes([","])[0]) | (is_single[left] & is_single[right])
    continues = np.zeros(len(runs.keys), bool)
    continues[right[is_one & (together >= 2)]] = True
    firsts = np.flatnonzero(~continues)
    first, last = runs.only(firsts), runs.only(np.append(firsts, len(continues))[1:] - 1)
    return first._replace(
        keys=np.add.reduceat(runs.keys, firsts),
        lengths=last.positions + last.lengths - first.positions,
        contexts=np.column_stack([first.contexts[:, :WINDOW], last.contexts[:, WINDOW:]]),
        last_words=last.last_words,
    )


def _without_short_forms(runs: Runs) -> Runs:
    """A page that has "Bob Dylan" means him by "Dylan" and "Bob", which are no further names."""
    firsts, lasts = (
        runs.docs.astype(np.int64) << 32 | words for words in (runs.first_words, runs.last_words)
    )
    is_long = runs.lengths > 1
    parts = np.sort(np.append(firsts[is_long], lasts[is_long]))
    return runs.only(is_long | (np.append(parts, -1)[np.searchsorted(parts, firsts)] != firsts))


def _repeats(values: NDArray) -> NDArray:
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[which]

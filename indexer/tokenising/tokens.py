"""The one tokeniser, for pages, dictionaries, names and queries. docs/text-index.md has its rules.

It works on a whole batch of texts at once, as arrays of characters.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artistspace.common.arrays import batches, number_keys, offsets, run_bounds
from artistspace.indexer.tokenising import characters as kind
from artistspace.indexer.tokenising.characters import fold, kind_of, normalise
from artistspace.indexer.tokenising.korean import KOREAN_TOKEN
from artistspace.indexer.tokenising.vocabulary import KEY_BYTES, Vocabulary, word_keys

CLAUSE, SENTENCE, BLOCK = range(3)
GAP_MARKS = (",", ".", "\n")
FIRST_WORD = len(GAP_MARKS)
TOKEN_LIMIT = 100

Phrase = tuple[str | None, ...]

_CHARACTERS_AT_ONCE = 300_000  # so that the working arrays stay in the processor's cache
_NOT_ASCII = 128
_KINDS = bytes(kind_of(chr(code)) for code in range(128)).ljust(256, bytes([kind.SPACE]))
_NARROW = bytes(range(256)).lower().replace(b"&", bytes([_NOT_ASCII]))
_BEFORE_INITIAL = np.array([code in b' \t\n.("\0' for code in range(256)])
_NO_GAP = -1
_GAP_OF_KIND = np.full(kind.LINE_END + 1, SENTENCE, np.int8)
_GAP_OF_KIND[[kind.COMMA, kind.LINE_END]] = CLAUSE, BLOCK
_ABBREVIATIONS = np.array(["dr", "feat", "ft", "jr", "mr", "mrs", "ms", "mt", "sr", "st", "vol", "vs"], "S8")
_LABELS_KEPT = 50_000
_labels: dict[str, Phrase | None] = {}


@dataclass(frozen=True)
class TokenStream:
    """Texts as numbers, end to end.

    `words` is the folded vocabulary: the three gap marks, then the words in sorted order. `ids` has
    an entry per word and per gap, so `ids >= FIRST_WORD` picks the words; each text ends in a BLOCK.
    `capital` tells which words began with a capital. Text i is `ids[starts[i]:starts[i + 1]]`, and a
    word's position is its offset less `starts[i]`.
    """

    words: list[str]
    ids: NDArray
    capital: NDArray
    starts: NDArray

    @property
    def lengths(self) -> NDArray:
        """The number of words in each text."""
        gaps = np.flatnonzero(self.ids < FIRST_WORD)
        return np.diff(self.starts - np.searchsorted(gaps, self.starts))


def tokenise(texts: Sequence[str]) -> TokenStream:
    vocabulary = Vocabulary()
    chunks = [
        _tokenise_chunk(texts[start:end], vocabulary)
        for start, end in batches([len(text) + 1 for text in texts], _CHARACTERS_AT_ONCE)
    ]
    words, numbers = vocabulary.finish()
    numbers += BLOCK  # which the line end, first of the words, becomes
    starts = offsets([size for chunk in chunks for size in chunk.sizes])
    ids, capital, start = np.empty(starts[-1], np.int32), np.empty(starts[-1], bool), 0
    for chunk in chunks:
        end = start + len(chunk.provisional_ids)
        ids[start:end], capital[start:end] = numbers.take(chunk.provisional_ids), chunk.capital
        ids[start + chunk.gap_offsets], start = chunk.gaps, end
    return TokenStream([*GAP_MARKS, *words[1:]], ids, capital, starts)


class _Chunk(NamedTuple):
    provisional_ids: NDArray
    capital: NDArray
    gap_offsets: NDArray
    gaps: NDArray
    sizes: list[int]


def _tokenise_chunk(texts: Sequence[str], vocabulary: Vocabulary) -> _Chunk:
    letters = _read(texts)
    found = _find_words(letters)
    provisional_ids, capital = np.zeros(found.entries, np.int32), np.zeros(found.entries, bool)
    lengths = found.ends - found.begins
    provisional_ids[found.word_offsets] = vocabulary.add(
        letters.text, letters.narrow, found.begins, lengths, found.keys
    )
    capital[found.word_offsets] = letters.kinds.take(found.begins) == kind.UPPER
    sizes = np.diff(found.word_offsets[found.text_ends], prepend=-1).tolist()
    return _Chunk(provisional_ids, capital, found.gap_offsets, found.gaps, sizes)


def only_texts(stream: TokenStream, texts: NDArray) -> TokenStream:
    """The texts for which `texts` is true, and only their words."""
    if texts.all():
        return stream
    sizes = np.diff(stream.starts)
    entries = np.repeat(texts, sizes)
    ids = stream.ids[entries]
    used = np.bincount(ids, minlength=len(stream.words)) > 0
    used[:FIRST_WORD] = True
    ids = (np.cumsum(used, dtype=np.int32) - 1).take(ids)
    return TokenStream(
        list(compress(stream.words, used)), ids, stream.capital[entries], offsets(sizes[texts])
    )


def phrases(texts: Sequence[str]) -> list[Phrase]:
    """Each text as a term to look for: its words, with None for a gap between two of them."""
    stream = tokenise(texts)
    words = [None] * FIRST_WORD + stream.words[FIRST_WORD:]
    entries = [words[number] for number in stream.ids.tolist()]
    return [tuple(entries[start : end - 1]) for start, end in pairwise(stream.starts.tolist())]


def label_phrases(labels: Sequence[str]) -> list[Phrase]:
    """`phrases` of a few terms or names. These recur, and so are remembered: a call costs 0.3 ms."""
    found = {label: _labels.get(label) for label in labels}
    if new := [label for label in found if found[label] is None]:
        if len(_labels) > _LABELS_KEPT:
            _labels.clear()
        found |= zip(new, phrases(new), strict=True)
        _labels.update(found)
    return [found[label] or () for label in labels]


def phrase(text: str) -> Phrase:
    return phrases([text])[0]


def spans(text: str) -> NDArray:
    """A row per position of `text`, with the start and end of its characters.

    A gap covers all that lies between its neighbours.
    """
    letters = _read([text])
    found = _find_words(letters)
    result = np.empty((found.entries, 2), np.int64)
    result[found.word_offsets] = np.column_stack([found.begins, found.ends])
    result[found.gap_offsets, 0] = result[found.gap_offsets - 1, 1]
    result[found.gap_offsets, 1] = result[found.gap_offsets + 1, 0]
    result[-1] = result[-2, 1] if found.entries > 1 else 0, len(letters.text) - 1
    if len(letters.text) - 1 != len(text):
        bounds = offsets([len(normalise(each)) if kind_of(each) == kind.COMPOUND else 1 for each in text])
        result[:, 0] = np.searchsorted(bounds, result[:, 0], "right") - 1
        result[:, 1] = np.searchsorted(bounds, result[:, 1])
    return result


class _Letters(NamedTuple):
    text: str  # the texts, each followed by a line end
    narrow: bytes  # a byte per character: its folded form if that is one ASCII character, else _NOT_ASCII
    kinds: NDArray
    attached: NDArray  # where characters continue the word before them
    text_ends: NDArray
    breaks: list[int]  # where a word begins or ends although letters go on


def _read(texts: Sequence[str]) -> _Letters:
    text = "\n".join([*texts, ""])
    text_ends = offsets([len(each) + 1 for each in texts])[1:] - 1
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    narrow = codes.astype(np.uint8)
    wide = np.flatnonzero(codes >= _NOT_ASCII)
    distinct, indices = number_keys(codes[wide].astype(np.uint64))
    wide_characters = list(map(chr, distinct.tolist()))
    if compounds := [each for each in wide_characters if kind_of(each) == kind.COMPOUND]:
        pattern = re.compile(f"[{''.join(compounds)}]")
        return _read([pattern.sub(lambda match: normalise(match[0]), each) for each in texts])
    narrow[wide] = np.array([_narrow(each) for each in wide_characters], np.uint8)[indices]
    data = narrow.tobytes()
    kinds = np.frombuffer(bytearray(data.translate(_KINDS)), np.uint8)
    kinds[wide] = np.array([kind_of(each) for each in wide_characters], np.uint8)[indices]
    attached = _attach(kinds, wide[kinds[wide] == kind.ATTACHED])
    # The line end after a text passes for a word, so that an empty text has its BLOCK too.
    kinds[text_ends] = kind.SINGLE
    is_korean = KOREAN_TOKEN.search("".join(wide_characters))
    breaks = [edge for token in KOREAN_TOKEN.finditer(text) for edge in token.span()] if is_korean else []
    return _Letters(text, data.translate(_NARROW) + bytes(KEY_BYTES), kinds, attached, text_ends, breaks)


@cache
def _narrow(character: str) -> int:
    """An opening quote counts as a space, so that an initial may follow it."""
    folded = " " if character in "“‘" else fold(character)
    return ord(folded) if len(folded) == 1 and folded.isascii() else _NOT_ASCII


def _attach(kinds: NDArray, marks: NDArray) -> NDArray:
    """Give accents and the like the kind of their base, and return those that have a word to join."""
    runs = run_bounds(marks - np.arange(len(marks)))
    bases = np.repeat(kinds[marks[runs[:-1]] - 1], np.diff(runs))
    in_word = bases <= kind.SINGLE
    kinds[marks] = np.where(in_word, bases, kind.SPACE)
    return marks[in_word]


class _Found(NamedTuple):
    begins: NDArray
    ends: NDArray
    keys: NDArray  # each word's first eight narrow characters
    text_ends: NDArray  # which words stand for the end of a text
    word_offsets: NDArray  # in the stream
    gap_offsets: NDArray
    gaps: NDArray

    @property
    def entries(self) -> int:
        return len(self.word_offsets) + len(self.gaps)


def _find_words(letters: _Letters) -> _Found:
    in_word, joins = letters.kinds <= kind.SINGLE, letters.kinds <= kind.UPPER
    apart = np.ones(len(in_word) + 1, bool)
    apart[1:-1] = ~(joins[1:] & joins[:-1])
    apart[letters.breaks] = True
    apart[letters.attached] = False
    begins, ends = np.flatnonzero(in_word & apart[:-1]), np.flatnonzero(in_word & apart[1:]) + 1
    if len(too_long := np.flatnonzero(ends - begins > TOKEN_LIMIT)):
        letters.kinds[begins[too_long]] = kind.COMMA
        begins, ends = np.delete(begins, too_long), np.delete(ends, too_long)
    keys = word_keys(letters.narrow, begins, ends - begins)
    text_ends = np.searchsorted(begins, letters.text_ends)

    gap_before = _gaps_before(letters, begins, ends, keys)
    gap_before[text_ends] = gap_before[text_ends + 1] = gap_before[0] = _NO_GAP
    after_gap = np.flatnonzero(gap_before != _NO_GAP)
    steps = np.ones(len(begins), np.int64)
    steps[after_gap] = 2
    word_offsets = np.cumsum(steps) - 1
    return _Found(
        begins, ends, keys, text_ends, word_offsets, word_offsets[after_gap] - 1, gap_before[after_gap]
    )


def _gaps_before(letters: _Letters, begins: NDArray, ends: NDArray, keys: NDArray) -> NDArray:
    """The strongest gap before each word, and one entry more."""
    marks = np.flatnonzero(letters.kinds >= kind.COMMA)
    kinds, following = letters.kinds[marks], np.searchsorted(begins, marks)
    gaps = _GAP_OF_KIND[kinds]

    stops = np.flatnonzero(kinds == kind.STOP)
    at, before = marks[stops], following[stops] - 1
    narrow = np.frombuffer(letters.narrow, np.uint8)
    inside_a_name = letters.kinds[at + 1] <= kind.UPPER  # last.fm, P!nk
    key = keys[before]
    initial = (key >= ord("a")) & (key <= ord("z")) & _BEFORE_INITIAL[narrow[begins[before] - 1]]
    abbreviated = initial | (key == _ABBREVIATIONS.view("<u8")[:, None]).any(axis=0)
    gaps[stops[inside_a_name | (abbreviated & (narrow[at] == ord(".")) & (ends[before] == at))]] = _NO_GAP

    strongest = np.full(len(begins) + 1, _NO_GAP, np.int8)
    np.maximum.at(strongest, following, gaps)
    return strongest

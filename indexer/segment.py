"""One segment: Whoosh's parts, and beside them ours, which Whoosh passes over.

page_ids, digests    which stored copy of which page each document is
text_bytes           the size of each document's text
labels, problems     URLs and titles; why pages are set aside
fingerprints         for finding duplicates
words, blocks        the sorted vocabulary, and where each word's postings begin
word_starts, heads   where each word begins in the vocabulary, and its first bytes as a number
starts, lengths      of each document in the token stream
low                  the token stream: the low 16 bits of each entry's word
bits                 a row of bits that mark its capitals, and a row for each higher bit that the words need
"""

import json
import mmap
import os
import secrets
import weakref
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from artistspace.common.arrays import unaligned
from artistspace.common.workers import OutOfReach, Recipe
from artistspace.indexer.checksums import Checksums, with_checksums
from artistspace.indexer.manifest import SEGMENT_PREFIX, SegmentEntry
from artistspace.indexer.tokenising.tokens import FIRST_WORD, GAP_MARKS, TokenStream
from artistspace.indexer.whoosh_format.compound import POSTINGS, STORED, whoosh_parts, write_compound
from artistspace.indexer.whoosh_format.postings import Postings
from artistspace.indexer.whoosh_format.stored import record_bounds, unpack_fields

_LOW_BITS = 16
_HEAD = 8
_HEAD_MASKS = np.array([2**64 - 2 ** (64 - 8 * length) for length in range(_HEAD + 1)], np.uint64)


class Document(NamedTuple):
    """`record` has the stored fields, packed."""

    page_id: int
    digest: int
    url: str
    title: str
    problem: str
    text_bytes: int
    record: bytes | memoryview


class NewSegment(NamedTuple):
    entry: SegmentEntry
    data: bytes


def write_segment(documents: Sequence[Document], stream: TokenStream, fingerprints: NDArray) -> NewSegment:
    page_ids, digests, urls, titles, problems, text_bytes, records = zip(*documents, strict=True)
    name, lengths = SEGMENT_PREFIX + secrets.token_hex(8), stream.lengths
    whoosh, blocks = whoosh_parts(stream, lengths, records)
    spelling = _spell(stream.words[FIRST_WORD:])
    word_starts, heads = _heads(spelling)
    numbers = {"page_ids": page_ids, "digests": digests, "text_bytes": text_bytes}
    ours = {
        **{part: np.asarray(values, "<i8") for part, values in numbers.items()},
        "starts": stream.starts.astype("<i8"),
        "lengths": lengths.astype("<i8"),
        "labels": _pack_json([urls, titles]),
        "problems": _pack_json([pair for pair in enumerate(problems) if pair[1]]),
        "fingerprints": np.ascontiguousarray(fingerprints, "<u4"),
        "words": spelling,
        "word_starts": word_starts.astype("<u4"),
        "heads": heads.astype("<u8"),
        "blocks": blocks.astype("<u4"),
        "low": stream.ids.astype("<u2"),
        "bits": _bit_rows(stream),
    }
    pieces, extents = write_compound(name, {**whoosh, **{part: [data] for part, data in ours.items()}})
    compound = b"".join(pieces)
    data = with_checksums(compound)
    sizes = len(documents), int(lengths.sum()), sum(text_bytes), len(data)
    return NewSegment(SegmentEntry(name, *sizes, extents, checked_bytes=len(compound)), data)


def _bit_rows(stream: TokenStream) -> NDArray:
    higher = range(_LOW_BITS, (len(stream.words) - 1).bit_length())
    rows = [stream.capital, *(stream.ids & 1 << bit != 0 for bit in higher)]
    return np.concatenate([np.packbits(row, bitorder="little") for row in rows])


def _pack_json(value: object) -> bytes:
    return isal_zlib.compress(json.dumps(value).encode(), 1)


def _spell(words: Sequence[str]) -> bytes:
    return "\n".join([*words, ""]).encode()


def _heads(spelling: bytes) -> tuple[NDArray, NDArray]:
    """Where each word of `_spell` begins, and its first bytes as a number that sorts as the word does."""
    bounds = np.append(0, np.flatnonzero(np.frombuffer(spelling, np.uint8) == ord("\n")) + 1)
    masks = _HEAD_MASKS.take(np.diff(bounds) - 1, mode="clip")
    return bounds, unaligned(spelling + bytes(_HEAD), ">u8")[bounds[:-1]] & masks


class Wanted:
    """Words to look up in many segments."""

    def __init__(self, words: Sequence[str]) -> None:
        self.spellings = [word.encode() for word in words]
        self.heads = _heads(_spell(words))[1]


class Segment:
    """Methods number documents within the segment. `docs` maps those numbers to the whole index's."""

    docs: NDArray = np.empty(0, int)

    def __init__(self, folder: Path, entry: SegmentEntry, read: Callable[[], bytes | mmap.mmap]) -> None:
        self._folder, self.entry, self._read = folder, entry, read
        self._checksums = Checksums(entry.file, entry.checked_bytes)

    @classmethod
    def open(cls, folder: Path, entry: SegmentEntry) -> "Segment":
        """The file stays open, so it outlives its name.

        It is mapped only while a part is in use, which keeps a large index out of resident memory.
        """
        handle = os.open(folder / entry.file, os.O_RDONLY)
        segment = cls(folder, entry, lambda: mmap.mmap(handle, 0, access=mmap.ACCESS_READ))
        weakref.finalize(segment, os.close, handle)
        return segment

    def by_path(self) -> Recipe:
        return _reached, (self._folder.absolute(), self.entry), {"docs": self.docs}

    def by_value(self) -> Recipe:
        return Segment, (self._folder, self.entry, self._read()[:].__bytes__), {"docs": self.docs}

    __reduce__ = by_value  # the file may have been deleted since it was opened

    def check(self) -> None:
        """Raise DamagedIndex unless all of the file is sound."""
        self._checksums.check(self._read(), 0, self.entry.checked_bytes)

    def _part(self, name: str, starts: NDArray | int = 0, ends: NDArray | int | None = None) -> memoryview:
        """A whole part. Only its bytes from `starts` to `ends` are checked, so read no others."""
        file, (start, end) = self._read(), self.entry.extents[name]
        self._checksums.check(file, start + starts, end if ends is None else start + ends)
        return memoryview(file)[start:end]

    def _entries(self, name: str, dtype: str, indices: NDArray | slice) -> NDArray:
        if isinstance(indices, slice):
            return np.frombuffer(self._part(name), dtype)[indices]
        size = np.dtype(dtype).itemsize
        first_bytes = np.maximum(np.ravel(indices), 0).astype(np.int64, copy=False) * size
        return np.frombuffer(self._part(name, first_bytes, first_bytes + size), dtype)[indices]

    def _json(self, name: str) -> list:
        return json.loads(isal_zlib.decompress(self._part(name)))

    def numbers(self, name: str) -> NDArray:
        """The part page_ids, digests, text_bytes, starts or lengths."""
        return np.frombuffer(self._part(name), "<i8").copy()

    @cached_property
    def starts(self) -> NDArray:
        return self.numbers("starts")

    @cached_property
    def labels(self) -> list[list[str]]:
        """The URLs and the titles."""
        return self._json("labels")

    def problems(self) -> NDArray:
        problems = np.full(self.entry.documents, "", object)
        for doc, problem in self._json("problems"):
            problems[doc] = problem
        return problems

    def fingerprints(self) -> NDArray:
        return np.frombuffer(self._part("fingerprints"), "<u4").reshape(self.entry.documents, -1).copy()

    def fields(self, docs: NDArray) -> Iterator[dict[str, str]]:
        starts, ends = self._record_bounds[docs], self._record_bounds[docs + 1]
        column = self._part(STORED, starts, ends)
        return (
            unpack_fields(column[start:end])
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
        )

    @cached_property
    def _record_bounds(self) -> NDArray:
        start, end = self.entry.extents[STORED]
        sizes_at = end - start - 4 * self.entry.documents - 1  # four bytes a record, and their type
        return record_bounds(self._part(STORED, sizes_at), self.entry.documents)

    def documents(self) -> list[Document]:
        column = self._part(STORED)
        records = [column[start:end] for start, end in pairwise(self._record_bounds.tolist())]
        pages, bodies, sizes = (self.numbers(name).tolist() for name in ("page_ids", "digests", "text_bytes"))
        return list(map(Document, pages, bodies, *self.labels, self.problems(), sizes, records))

    def words(self) -> list[str]:
        """The vocabulary of `stream`."""
        return [*GAP_MARKS, *str(self._part("words"), "utf-8").split("\n")[:-1]]

    def stream(self) -> TokenStream:
        return TokenStream(self.words(), self.ids_at(slice(None)), self.capital_at(slice(None)), self.starts)

    def ids_at(self, offsets: NDArray | slice) -> NDArray:
        """`stream().ids[offsets]`, without reading the rest."""
        ids = self._entries("low", "<u2", offsets).astype(np.int32)
        for row in range(1, self._bit_row_count):
            ids |= np.left_shift(self._bits(row, offsets), _LOW_BITS + row - 1, dtype=np.int32)
        return ids

    def capital_at(self, offsets: NDArray | slice) -> NDArray:
        return self._bits(0, offsets).view(bool)

    @cached_property
    def _bit_row_count(self) -> int:
        start, end = self.entry.extents["word_starts"]
        return 1 + max(0, ((end - start) // 4 - 2 + FIRST_WORD).bit_length() - _LOW_BITS)

    def _bits(self, row: int, offsets: NDArray | slice) -> NDArray:
        if "high" in self.entry.extents:  # format 2 has a byte an entry, with the capital in its top bit
            return self._entries("high", "u1", offsets) >> (row - 1) % 8 & 1
        size = int(self.starts[-1])
        row_bytes = -(-size // 8)
        if isinstance(offsets, slice):
            packed = self._entries("bits", "u1", slice(row * row_bytes, (row + 1) * row_bytes))
            return np.unpackbits(packed, count=size, bitorder="little")[offsets]
        offsets = np.where(offsets < 0, offsets + size, offsets)
        return self._entries("bits", "u1", (offsets >> 3) + row * row_bytes) >> (offsets & 7).astype("u1") & 1

    def look_up(self, wanted: Wanted) -> NDArray:
        """Each word's id in the stream, or -1."""
        spelling = bytes(self._part("words"))
        word_starts = np.frombuffer(self._part("word_starts"), "<u4").astype(np.uint32, copy=False).data
        heads = np.frombuffer(self._part("heads"), "<u8")
        first, end = (np.searchsorted(heads, wanted.heads, side) for side in ("left", "right"))
        ids = np.where(first < end, first + FIRST_WORD, -1)

        def word_at(number: int) -> bytes:
            return spelling[word_starts[number] : word_starts[number + 1] - 1]

        may_go_on = np.flatnonzero((first < end) & (wanted.heads & np.uint64(0xFF) != 0))
        for each, low, high in np.column_stack([may_go_on, first[may_go_on], end[may_go_on]]).tolist():
            word = wanted.spellings[each]
            number = bisect_left(range(high), word, low, high - 1, key=word_at)
            ids[each] = number + FIRST_WORD if word_at(number) == word else -1
        return ids

    def _block_bounds(self, ids: NDArray) -> tuple[NDArray, NDArray]:
        bounds = np.frombuffer(self._part("blocks"), "<u4")
        return bounds[ids - FIRST_WORD], bounds[ids - FIRST_WORD + 1]

    def postings_sizes(self, ids: NDArray) -> NDArray:
        """The bytes of these words' postings, which tell rare words from common ones."""
        starts, ends = self._block_bounds(ids)
        return (ends - starts).astype(np.int64)

    def postings(self, ids: NDArray) -> Postings:
        starts, ends = (bounds.astype(np.int64) for bounds in self._block_bounds(ids))
        file = self._part(POSTINGS, starts, ends)
        return Postings(map(file.__getitem__, map(slice, starts.tolist(), ends.tolist())), self.starts)


def _reached(folder: Path, entry: SegmentEntry) -> Segment:
    try:
        return Segment.open(folder, entry)
    except OSError:
        raise OutOfReach from None

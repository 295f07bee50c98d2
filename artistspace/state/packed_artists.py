"""A roster as arrays, from which an artist is read only when it is asked for."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from artistspace.common.subset import Subset
from artistspace.crawler.artists.artist import Artist
from artistspace.crawler.artists.directory import Directory
from artistspace.crawler.artists.names import plain_key
from artistspace.state.cache import Arrays
from artistspace.state.roster import Roster

# Only these are published. A library's play counts, for one, are private.
FIELDS = ("id", "name", "genre", "mbid", "hint", "language", "aliases", "former_ids", "origin")


def pack_roster(roster: Roster) -> Arrays:
    """`records` is a JSON object an artist. `key_hashes` and `key_artists` index their names and ids."""
    records = [
        orjson.dumps({field: value for field in FIELDS if (value := getattr(artist, field))})
        for artist in roster.artists
    ]
    keys = [(_hash(key), index) for index, artist in enumerate(roster.artists) for key in _keys(artist)]
    hashes, artists = np.array(sorted(keys), np.uint32).reshape(-1, 2).T
    indices = {artist.id: index for index, artist in enumerate(roster.artists)}
    return {
        "records": np.frombuffer(b"".join(records), np.uint8),
        "bounds": np.cumsum([0, *map(len, records)], dtype=np.int64),
        "ranked": np.array([indices[artist.id] for artist in roster.ranked], np.int32),
        "ties": roster.ties,
        "key_hashes": hashes,
        "key_artists": artists,
    }


def _keys(artist: Artist) -> set[str]:
    """Generated ids rest on `plain_key` too, so it is the same in every release."""
    return {
        plain_key(text)
        for text in (artist.id, artist.name, artist.mbid, *artist.aliases, *artist.former_ids)
        if text
    }


def _hash(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))


class PackedRoster(Roster):
    no_row_advice = "It had none when the space file was made."

    def __init__(self, arrays: Arrays) -> None:
        self._arrays, self._packed = arrays, _PackedArtists(arrays)
        super().__init__(self._packed, Subset(self._packed, arrays["ranked"]))

    @cached_property
    def directory(self) -> Directory:
        return _HashedDirectory(self._packed, self._arrays["key_hashes"], self._arrays["key_artists"])

    @cached_property
    def rows(self) -> Mapping[str, int]:
        return _Rows(self, self._arrays["ranked"])

    @cached_property
    def ties(self) -> NDArray:
        return self._arrays["ties"]


class _PackedArtists(Sequence[Artist]):
    """Keeps those that it has read. A loop over them reads them all."""

    def __init__(self, arrays: Arrays) -> None:
        self._records, self._bounds = arrays["records"].data, arrays["bounds"]
        self._known: list[Any] = [None] * (len(self._bounds) - 1)
        self.is_read = False

    def __len__(self) -> int:
        return len(self._known)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[index] for index in range(len(self))[at]]
        if self._known[at] is None:
            self._known[at] = self._read(at % len(self))
        return self._known[at]

    def __iter__(self) -> Iterator[Artist]:
        if not self.is_read:
            self._known, self.is_read = self[:], True
        return iter(self._known)

    def _read(self, index: int) -> Artist:
        record = orjson.loads(self._records[self._bounds.item(index) : self._bounds.item(index + 1)])
        known = {field: record[field] for field in FIELDS if field in record}
        for field in known.keys() & ("aliases", "former_ids"):
            known[field] = tuple(known[field])
        return Artist(**known)


class _HashedDirectory(Directory):
    """Finds a name or an id without reading all the artists. Once they are read, the tables are quicker."""

    artists: _PackedArtists

    def __init__(self, artists: _PackedArtists, hashes: NDArray, indices: NDArray) -> None:
        super().__init__(artists)
        self._key_hashes, self._key_artists = hashes, indices

    def with_id(self, artist_id: str) -> int | None:
        if self.artists.is_read:
            return super().with_id(artist_id)
        found = ((at, self.artists[at]) for at in self._candidates(artist_id))
        return next((at for at, artist in found if artist_id in (artist.id, *artist.former_ids)), None)

    def matches(self, text: str, accents_count: bool = False) -> list[int]:
        if self.artists.is_read:
            return super().matches(text, accents_count)
        if not (candidates := self._candidates(text)):
            return [] if accents_count else super().matches(text)
        among = Directory([self.artists[index] for index in candidates])
        return [candidates[at] for at in among.matches(text, accents_count)]

    def _candidates(self, text: str) -> list[int]:
        key = plain_key(text)
        wanted = np.uint32(_hash(key))
        start, end = (self._key_hashes.searchsorted(wanted, side) for side in ("left", "right"))
        return [index for index in self._key_artists[start:end].tolist() if key in _keys(self.artists[index])]


class _Rows(Mapping[str, int]):
    """By id, the row of each ranked artist. `ranked` holds their indices among all, ascending."""

    def __init__(self, roster: Roster, ranked: NDArray) -> None:
        self._directory, self._artists, self._ranked = roster.directory, roster.ranked, ranked

    def __getitem__(self, artist_id: str) -> int:
        if (index := self._directory.with_id(artist_id)) is not None:
            row = int(self._ranked.searchsorted(self._ranked.dtype.type(index)))
            if row < len(self._ranked) and self._artists[row].id == artist_id:
                return row
        raise KeyError(artist_id)

    def __iter__(self) -> Iterator[str]:
        return (artist.id for artist in self._artists)

    def __len__(self) -> int:
        return len(self._ranked)

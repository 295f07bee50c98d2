"""Derived arrays, kept on disk under a key of all their inputs. Deleting the folder loses only time."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from artistspace.common.array_file import ArrayFile, DamagedFile, write_arrays
from artistspace.common.code_stamp import code_stamp
from artistspace.common.files import whole_file

Arrays = Mapping[str, Any]

SMALLEST_LIMIT = 256_000_000
_ABANDONED_SECONDS = 3600
_ENDING = ".arrays"


def cache_key(*inputs: object) -> str:
    """A digest of arrays and of values that JSON can hold."""
    digest = hashlib.sha256()
    for value in (code_stamp(), *inputs):
        content = value.tobytes() if isinstance(value, np.ndarray) else json.dumps(value).encode()
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()[:24]


def pack(value: object) -> np.ndarray:
    """A JSON value as an array, which unlike an array of strings is not padded to the longest."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpack(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())


class _Entry(Mapping[str, Any]):
    """Checks only the arrays that are used. If one is damaged, all are made again."""

    def __init__(self, file: ArrayFile, remake: Callable[[], Arrays]) -> None:
        self._arrays: Arrays = file
        self._remake = remake

    def __getitem__(self, name: str) -> Any:
        try:
            return self._arrays[name]
        except DamagedFile:
            self._arrays = self._remake()
            return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


class Cache:
    """The entries of one `state` of the inputs, a file each. A damaged one is computed again.

    To store an entry, those of other states are deleted, and then the least recently used until the
    folder holds at most `limit` bytes. A state that is no longer the latest deletes nothing.
    """

    def __init__(
        self,
        folder: Path,
        state: str,
        limit: int = SMALLEST_LIMIT,
        is_latest: Callable[[], bool] = lambda: True,
    ) -> None:
        self._folder, self._state, self._limit, self._is_latest = folder, state, limit, is_latest

    def get(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        entry = self._folder / f"{self._state}-{key}{_ENDING}"
        with suppress(OSError, DamagedFile):
            stored = _Entry(ArrayFile(entry), lambda: self._make(entry, compute))
            with suppress(OSError):
                os.utime(entry)  # the least recently used go first
            return stored
        return self._make(entry, compute)

    def _make(self, entry: Path, compute: Callable[[], Arrays]) -> Arrays:
        arrays = compute()
        with suppress(OSError):  # a full or read-only disk need not stop an answer
            entry.unlink(missing_ok=True)
            if self._make_room(_size_of(arrays)):
                with whole_file(entry) as file:
                    write_arrays(file, arrays)
        return arrays

    def _make_room(self, wanted: int) -> bool:
        """Returns whether there is room for that many bytes."""
        self._folder.mkdir(parents=True, exist_ok=True)
        room, may_delete = self._limit - wanted, self._is_latest()
        if room < 0:
            return False
        entries = {entry: entry.stat() for entry in self._folder.iterdir()}
        for entry in sorted(entries, key=lambda entry: -entries[entry].st_mtime):
            size, age = entries[entry].st_size, time.time() - entries[entry].st_mtime
            is_being_written = entry.suffix == ".part" and age < _ABANDONED_SECONDS
            if not may_delete or is_being_written or (entry.name.startswith(self._state) and size <= room):
                room -= size
            elif entry.is_dir():  # as earlier versions stored an entry
                shutil.rmtree(entry, ignore_errors=True)
            else:
                with suppress(OSError):  # Windows keeps a file that a reader has open
                    entry.unlink()
        return room >= 0


def delete_damaged(folder: Path) -> list[str]:
    """Read every entry under `folder`, and return the names of those that were damaged."""
    damaged = []
    for entry in sorted(folder.rglob(f"*{_ENDING}")):
        try:
            ArrayFile(entry).check()
        except FileNotFoundError:
            continue
        except DamagedFile:
            damaged.append(entry)
    for entry in damaged:
        entry.unlink(missing_ok=True)
    return [entry.name for entry in damaged]


def _size_of(arrays: Arrays) -> int:
    parts = (
        (array.data, array.indices, array.indptr) if sparse.issparse(array) else (array,)
        for array in arrays.values()
    )
    return sum(part.nbytes for each in parts for part in each)

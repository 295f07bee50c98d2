"""Decompression in steps, so that a small input never fills memory."""

import io
from typing import Any, BinaryIO

from isal import igzip, isal_zlib

GZIP_WINDOW = 31
_INPUT_BLOCK = 1 << 16


class TrailingBytes(igzip.BadGzipFile):
    """The compressed data is whole, and something else follows it."""


class Inflater(io.RawIOBase):
    """Reads a file of gzip members, or of one deflate stream with another `window`.

    `members` counts those read to their end, and `checked` the bytes of output that have passed a checksum.
    Reading raises EOFError if the input is cut short, and isal_zlib.error if it is corrupt.
    """

    def __init__(self, file: BinaryIO, window: int = GZIP_WINDOW) -> None:
        self._file, self._window = file, window
        self._member: Any = None
        self._input = b""
        self._position = self.checked = self.members = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        while (data := self.step(len(buffer))) is not None:
            if data:
                buffer[: len(data)] = data
                return len(data)
        return 0

    def step(self, size: int) -> bytes | None:
        """Up to `size` bytes of one member, which may be none at all, or None at the end of the input."""
        packed = self._input or self._file.read(_INPUT_BLOCK)
        if self._member is None:
            if not packed:
                return None
            if self.members and (self._window != GZIP_WINDOW or not b"\x1f\x8b".startswith(packed[:2])):
                raise TrailingBytes
            self._member = isal_zlib.decompressobj(self._window)
        data = self._member.decompress(packed, size)
        self._position += len(data)
        self._input = self._member.unconsumed_tail
        if self._member.eof:
            self._input, self._member = self._member.unused_data, None
            self.checked, self.members = self._position, self.members + 1
        elif not data and not packed:
            raise EOFError
        return data

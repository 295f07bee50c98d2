"""The bytes and the text of a user's file, gzipped or not."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from isal import igzip, isal_zlib

from artistspace.common.errors import InputError
from artistspace.common.files import PathLike, user_path
from artistspace.common.progress import Notify, ignore

GZIP_ERRORS: tuple[Any, ...] = (EOFError, igzip.BadGzipFile, isal_zlib.error)
_BUFFER_SIZE = 1 << 18
_NOT_ASCII = re.compile(r"[^\0-\x7f][^\r\n]{0,20}")
_ODD_RUN = re.compile(r"[^\0-\x7f]+")


def ending(path: PathLike) -> str:
    """The file's type by its name: ".csv" for both a.CSV and a.csv.gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_file(path: PathLike) -> Iterator[io.BufferedReader]:
    if user_path(path).is_dir():
        raise InputError.at(path, None, "this is a folder. Name a file.")
    try:
        file = user_path(path).open("rb", _BUFFER_SIZE)
    except FileNotFoundError:
        raise InputError.at(path, None, "no such file. Check the path.") from None
    except OSError as error:
        raise InputError.at(path, None, f"{error.strerror}. Check the path and its permissions.") from None
    with file:
        yield cast(io.BufferedReader, file)


def is_gzip(file: io.BufferedReader) -> bool:
    return file.peek(2).startswith(b"\x1f\x8b")


@contextmanager
def unpacked(path: PathLike, file: io.BufferedReader) -> Iterator[io.BufferedReader]:
    """The content of `file`, which gzip may have packed whatever its name."""
    try:
        yield io.BufferedReader(igzip.open(file), _BUFFER_SIZE) if is_gzip(file) else file
    except GZIP_ERRORS as error:
        raise InputError.at(path, None, "the gzip data is damaged or cut short. Copy it again.") from error


def is_warc(path: Path) -> bool:
    if not path.is_file():  # a pipe cannot be read twice
        return False
    with open_file(path) as file, suppress(OSError, EOFError, zlib.error):
        return (gzip.GzipFile(fileobj=file) if is_gzip(file) else file).read(5) == b"WARC/"
    return False


def decode(data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    if not data:
        return "", "utf-8"
    from bs4 import UnicodeDammit

    # Latin-1 fits any bytes, so no statistical guess is made: those take short lists for UTF-16.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "iso-8859-1"])
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


class Decoder:
    """Decodes the parts of one source, and shows a sample of the first whose encoding is a guess."""

    def __init__(self, notify: Notify) -> None:
        self._notify = notify

    def text(self, data: bytes, where: object) -> str:
        text, encoding = decode(data)
        if not encoding.startswith("utf") and "\0" not in text and (odd := _NOT_ASCII.search(text)):
            words = text[max(0, odd.start() - 15) : odd.start()].rpartition("\n")[2] + odd[0]
            if _is_garbled(text):
                problem = f"is neither UTF-8 nor Western text: it would read {words!r}"
                raise InputError(f"{where} {problem}. Save it as UTF-8.")
            remedy = f"If {words!r} is wrong, save it as UTF-8."
            self._notify(f"{where} is not UTF-8 and was read as {encoding}. {remedy}")
            self._notify = ignore
        return text


def _is_garbled(text: str) -> bool:
    """Western accents stand among plain letters, where another script's bytes stand together."""
    runs = _ODD_RUN.findall(text)
    return 2 * sum(len(run) for run in runs if len(set(run)) > 2) > sum(map(len, runs))

"""The formats that tables come in: delimited text, Excel workbooks and JSON."""

import codecs
import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from typing import Any

from artistspace.common.errors import InputError
from artistspace.common.files import PathLike
from artistspace.common.progress import Notify
from artistspace.common.tables.cells import cell_text
from artistspace.common.tables.input_files import Decoder, ending

FILE_LIMIT = 500_000_000
LINE_LIMIT = 64_000_000  # a page of 10 MB still fits with every character escaped

Grid = Callable[[], Iterator[tuple[int, list[str]]]]
"""Reads the rows that are not blank, each with its line number, from the start."""

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*["{\]])')
_JSON_LINE = re.compile(rb'\s*\{ *"[^\r\n]')
_JSON_SEPARATOR = re.compile(r"\s*,?\s*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD]")
_WEB_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html[\s>])", re.IGNORECASE)
_DOCUMENT = re.compile(r"\s*(#EXTM3U|#EXTINF|<\?xml|<!DOCTYPE |<[\w:-]+( [^<>]*)?>\s*<)")
_FENCED = re.compile(r"```\w*([\r\n].*[\r\n])```\s*", re.DOTALL)  # as copied from Markdown
# Numbers stay as typed, and the NaN that Python writes for a missing value is no value.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


@dataclass
class Content:
    """JSON has `values`. The rest has `grids`: one for each sheet, or for each delimiter of `text`.

    XML and playlists are no tables, and have only a `document`.
    """

    values: Iterator[tuple[int, Any]] | None = None
    grids: list[Grid] = field(default_factory=list)
    text: bytes | None = None
    document: str | None = None


def parse(path: PathLike, file: io.BufferedReader, notify: Notify) -> Content:
    """Tell the format by the content. JSON Lines is read as it is used, the other formats at once."""
    first = file.readline(LINE_LIMIT).removeprefix(codecs.BOM_UTF8)
    while first.isspace() and len(first) < 100 and (line := file.readline(LINE_LIMIT)):
        first += line
    whole_object = first.rstrip().endswith(b"}") and b"}\r{" not in first
    if _JSON_LINE.match(first) and (whole_object or len(first) > LINE_LIMIT - 4):
        lines = chain(io.BytesIO(first), iter(partial(file.readline, LINE_LIMIT), b""))
        return Content(values=_json_lines(path, lines, notify))
    data = file.read(FILE_LIMIT - len(first) + 1)
    if len(first) + len(data) > FILE_LIMIT:
        raise InputError.at(path, None, "this is over 500 MB. Split it, or save it as JSON Lines.")
    data = first + data
    if data.startswith(b"PK\x03\x04"):
        from artistspace.common.tables.xlsx import sheets  # openpyxl is slow to load

        return Content(grids=[*sheets(path, data)])
    text = _text(path, data, notify)
    if _DOCUMENT.match(text) or ending(path) in (".xml", ".m3u", ".m3u8"):
        return Content(document=text)
    if _JSON_START.match(text) or ending(path) in (".json", ".jsonl", ".ndjson"):
        return Content(values=_json_values(path, text))
    utf8 = text.replace("\ufeff", "").encode()
    return Content(grids=[partial(delimited, path, utf8, delimiter) for delimiter in ",\t;|"], text=utf8)


def _text(path: PathLike, data: bytes, notify: Notify) -> str:
    text = Decoder(notify).text(data, path)
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise InputError.at(path, None, "it holds binary data, as .xls does. Save it as CSV UTF-8 or xlsx.")
    if _WEB_PAGE.match(text) or text.startswith("[playlist]"):
        raise InputError.at(path, None, "this is a web page or a PLS playlist. Save the list as CSV or text.")
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


def text_lines(utf8: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline="")


def delimited(path: PathLike, utf8: bytes, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), LINE_LIMIT))
    latest = ""
    lines = ((latest := line) for line in text_lines(utf8))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = _loosely_quoted(latest, delimiter) if reader.line_num == number else []
            if not cells:
                problem = 'a quote is not closed. Put the cell in quotes and write each " in it as "".'
                raise InputError.at(path, number, problem) from None
        if any(map(str.strip, cells)):
            yield number, cells


def _loosely_quoted(line: str, delimiter: str) -> list[str]:
    """The cells of a line whose text has quotes of its own ("Weird Al" Yankovic), or [] if one is open."""
    mark = re.escape(delimiter)
    cells = re.findall(f'"((?:(?!{mark}").)*?)"{mark}|([^{mark}]*){mark}', line.rstrip("\r\n") + delimiter)
    return [] if any(bare.count('"') % 2 for _, bare in cells) else [quoted or bare for quoted, bare in cells]


def _json_lines(path: PathLike, lines: Iterator[bytes], notify: Notify) -> Iterator[tuple[int, Any]]:
    decoder = Decoder(notify)
    for number, line in zip(count(1), lines):
        if len(line) > LINE_LIMIT - 4 and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = next(lines, b"")
            notify(f"{path}, line {number}: left out, as it is over the limit of 64 MB for a line.")
        elif not line.isspace():
            yield from _json_values(path, decoder.text(line, f"{path}, line {number},").rstrip(), number)


def _json_values(path: PathLike, text: str, line: int = 1) -> Iterator[tuple[int, Any]]:
    """The items of a list, or values that follow each other, each with the line that it starts on."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if text.startswith("[", start) and text.endswith("]", 0, end):
        start, end = start + 1, end - 1
    counted, has_surrogates = 0, _SURROGATE_ESCAPE.search(text)
    while (start := _JSON_SEPARATOR.match(text, start).end()) < end:  # type: ignore[union-attr]
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, start = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            problem = f"broken JSON at column {error.colno} ({error.msg.removesuffix(' at')})."
            line += text.count("\n", start, error.pos)
            raise InputError.at(path, line, f"{problem} Mend or remove that line.") from None
        except RecursionError:
            raise InputError.at(path, line, "the JSON is nested too deeply. Use a list of objects.") from None
        yield line, _without_surrogates(value) if has_surrogates else value


def _without_surrogates(value: Any) -> Any:
    """Half of a character pair, left by cutting a string in JavaScript, cannot be stored."""
    if isinstance(value, dict):
        return {key: cell_text(item) if isinstance(item, str) else item for key, item in value.items()}
    return value

"""Writing a table as CSV, JSON, JSON Lines or Parquet, a block of rows at a time."""

import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple, TextIO

import orjson

from artistspace.common.errors import import_extra
from artistspace.common.tables.cells import guard_cell

_PARQUET_CELLS = 1_000_000
_CSV_ROWS = 250  # few, since a row may hold a page's text or a score for every artist


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


def _write_csv(file: BinaryIO, table: Table) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    write_csv(text, table.columns, table.rows)
    text.detach()


def _json_objects(table: Table, option: int = 0) -> Iterator[bytes]:
    return (orjson.dumps(dict(zip(table.columns, row, strict=True)), option=option) for row in table.rows)


def _write_json(file: BinaryIO, table: Table) -> None:
    file.write(b"[")
    file.writelines((b",\n" if index else b"\n") + row for index, row in enumerate(_json_objects(table)))
    file.write(b"\n]\n")


def _write_json_lines(file: BinaryIO, table: Table) -> None:
    file.writelines(_json_objects(table, orjson.OPT_APPEND_NEWLINE))


def _write_parquet(file: BinaryIO, table: Table) -> None:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    rows = iter(table.rows)

    def next_block() -> Any:
        block = list(itertools.islice(rows, max(1000, _PARQUET_CELLS // len(table.columns))))
        columns = list(zip(*block, strict=True)) or [()] * len(table.columns)
        return arrow.table([arrow.array(column) for column in columns], names=list(table.columns))

    block = next_block()
    with parquet.ParquetWriter(file, block.schema) as writer:
        while len(block):
            writer.write_table(block)
            block = next_block()


TABLE_WRITERS: dict[str, Callable[[BinaryIO, Table], None]] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}


def write_csv(file: TextIO, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a table with its text guarded. Numbers stay numbers, and None is an empty cell."""
    rows = itertools.chain([header], rows)
    # A column at a time, which is several times quicker than the csv module with a guard for each cell.
    for size in itertools.chain([1], itertools.repeat(_CSV_ROWS)):
        if not (block := list(itertools.islice(rows, size))):
            return
        lines = map(",".join, zip(*map(_csv_column, zip(*block, strict=True)), strict=True))
        file.write("\n".join([line or '""' for line in lines]) + "\n")  # a blank line would be no row


def _csv_column(cells: Sequence[object]) -> Iterable[str]:
    types = set(map(type, cells))
    if types <= {int, float}:
        return map(str, cells)
    if types != {str}:
        return map(_csv_cell, cells)
    distinct = set(cells)
    return map(dict(zip(distinct, map(_csv_cell, distinct), strict=True)).__getitem__, cells)


def _csv_cell(cell: object) -> str:
    """Quoted as RFC 4180 says."""
    text = guard_cell(cell) if isinstance(cell, str) else "" if cell is None else str(cell)
    if "," in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text

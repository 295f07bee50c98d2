import codecs
import contextlib
import csv
import datetime
import gzip
import io
import json
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from artistspace.common.errors import InputError
from artistspace.common.tables import formats
from artistspace.common.tables.cells import guard_cell, unguard_cell
from artistspace.common.tables.read import read_lines, read_table
from artistspace.common.tables.write import write_csv

COLUMNS = {"artist": ["name"], "genre": []}
ROWS = [["Björk", "pop"], ["Earth, Wind & Fire", "funk"], ["007", ""], ["NA", "None"]]
CLEAN = 'artist,genre\nBjörk,pop\n"Earth, Wind & Fire",funk\n007,\nNA,None\n'
OBJECTS = [{"Artist": artist, "genre": genre or None} for artist, genre in ROWS]


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def save(content, name="table.csv"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return save


def cells(path, notify=print):
    return [list(row.cells.values()) for row in read_table(path, COLUMNS, ["artist"], notify)]


FORMS = {
    "clean": CLEAN,
    "mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": "".join("\t".join(row) + "\r\n" for row in [["artist", "genre"], *ROWS]).encode("utf-16"),
    "semicolons": "sep=;\nartist;genre\n" + "\n".join(map(";".join, ROWS)),
    "other headers": CLEAN.replace("artist,genre", " Name , GENRE "),
    "blank rows": "\n,\n" + CLEAN.replace("\n", "\n , \n\n"),
    "title": "Artist, genre and so on\n\n" + CLEAN,
    "fenced": f"```csv\n{CLEAN}```\n",
    "short rows": CLEAN.replace("007,", "007"),
    "joined files": CLEAN.replace("007", "\ufeffartist,genre\n007"),
    "gzip": gzip.compress(CLEAN.encode()),
    "json": json.dumps(OBJECTS, indent=1),
    "wrapped json": json.dumps({"total": 4, "rows": OBJECTS}),
    "json lines": "\ufeff\n" + "\r\n\r\n".join(map(json.dumps, OBJECTS)),
    "json lines with NaN": "\n".join(map(json.dumps, OBJECTS)).replace("null", "NaN"),
    "json lines in utf-16": "\n".join(map(json.dumps, OBJECTS)).encode("utf-16"),
    "json lines in windows-1252": "\n".join(json.dumps(o, ensure_ascii=False) for o in OBJECTS).encode(
        "cp1252"
    ),
    "xlsx": workbook([["notes"]], [["My list"], [], [None, "Artist", "Genre"], *[[None, *r] for r in ROWS]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rows(saved, form):
    assert cells(saved(FORMS[form])) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("performer,style\nA,b\n", "line 1: no 'artist' column in 'performer, style'"),
        ("", "nothing in it"),
        ("artist,genre\nA,b\nEarth, Wind & Fire,funk\n", "line 3: 3 cells under a header of 2"),
        ('artist,genre\n"A,b\nC,d\n', "line 2: a quote is not closed"),
        ("artist,genre,Artist\nA,b,C\n", "two columns are headed 'artist'"),
        ("artist,genre\n#NAME?,pop\n", "line 2: the spreadsheet turned a cell into #NAME"),
        (
            workbook([["artist"], [datetime.date(2020, 10, 10)]]),
            "line 2: the spreadsheet turned a cell into 2020",
        ),
        (workbook([["artist"], ["A"], ["=LOVE"]]), "line 3: the spreadsheet turned a cell into =LOVE"),
        (workbook([["artist"]])[:500], "not a whole xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "binary data"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
        ('{"artist": "A"}\n\n{"artist": "B\n', "line 3: broken JSON"),
        ('[\n{"artist": "A"},\n{"artist": B}\n]', "line 3: broken JSON"),
        ('[\n{"artist": "A"},\n{"artist": "B"}\n', "broken JSON"),
        ('[\n{"artist": "A"},\n{"title": "B"}\n]', "line 3: no 'artist' among the keys 'title'"),
        ('{"artist": {"0": "A", "1": "B"}}', "holds several values"),
        pytest.param('{"artist": ' + "[" * 500_000 + "]" * 500_000 + "}", "nested too deeply", id="nested"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_with_its_line(saved, content, message):
    with pytest.raises(InputError, match=message) as error:
        cells(saved(content))
    assert "table.csv" in str(error.value)


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        cells(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        cells(tmp_path)


def test_what_is_not_read_is_reported(saved):
    notices = []
    cells(saved(FORMS["xlsx"]), notices.append)
    assert "header is on line 3" in notices[0]
    assert "several sheets" in notices[1]


def test_a_western_code_page_is_read_and_shown(saved):
    notices, names = [], ["Björk", "†††", "Ääniä", "“Édith”", "Sigur Rós"]
    rows = cells(saved("\n".join(["artist", *names]).encode("cp1252")), notices.append)
    assert [row[0] for row in rows] == names
    assert "read as windows-1252. If 'Björk' is wrong" in notices[0]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Кино", "cp1251"),
        ("坂本龍一", "cp932"),
        ("周杰伦", "gbk"),
        ("아이유", "cp949"),
        ("Χατζιδάκις", "cp1253"),
    ],
)
def test_the_code_page_of_another_script_is_refused(saved, name, encoding):
    with pytest.raises(InputError, match=r"neither UTF-8 nor Western.*Save it as UTF-8"):
        cells(saved(f"artist\nAir\n{name}\n".encode(encoding)))


def test_quotes_inside_a_name_stay(saved):
    assert cells(saved('artist\tgenre\n"Weird Al" Yankovic\tcomedy\n')) == [['"Weird Al" Yankovic', "comedy"]]


def test_a_formula_gives_its_saved_result(saved):
    written, file = (
        zipfile.ZipFile(io.BytesIO(workbook([["artist", "genre"], ["=300+11", "=Z1"]]))),
        io.BytesIO(),
    )
    results = {rb"><f>300\+11</f><v ?(/>|></v>)": b"><f>300+11</f><v>311</v>", rb"><f>Z1": b' t="str"><f>Z1'}
    with zipfile.ZipFile(file, "w") as calculated:
        for name in written.namelist():
            part = written.read(name)
            for formula, result in results.items():
                part = re.sub(formula, result, part)
            calculated.writestr(name, part)
    assert cells(saved(file.getvalue())) == [["311", ""]]


def test_lines_that_all_look_like_rows_are_read_whole_with_a_notice(saved):
    notices = []
    lines = read_lines(saved("Air, pop\nLow, rock\nCan, rock\n", "list.txt"), notify=notices.append)
    assert next(lines) == (1, "Air, pop")
    assert "add a header" in notices[0]


def test_numbers_are_text(saved):
    assert cells(saved(workbook([["artist", "genre"], [311, 2.0]]))) == [["311", "2"]]
    assert cells(saved('[{"artist": 311, "genre": 1.50}]')) == [["311", "1.50"]]


def test_half_a_character_pair_is_replaced(saved):
    assert cells(saved('{"artist": "A\\ud83c"}\n')) == [["A\ufffd", ""]]


def test_an_overlong_json_line_is_left_out_and_the_rest_read(saved, monkeypatch):
    monkeypatch.setattr(formats, "LINE_LIMIT", 100)
    long_line, notices = json.dumps({"artist": "x" * 500}), []
    rows = read_table(
        saved(f'{long_line}\n{{"artist": "A"}}\n{long_line}'), COLUMNS, ["artist"], notices.append
    )
    assert [(row.line, row.cells["artist"]) for row in rows] == [(2, "A")]
    assert ["line 1" in notices[0], "line 3" in notices[1]] == [True, True]


def test_a_table_past_the_size_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(formats, "FILE_LIMIT", 1000)
    with pytest.raises(InputError, match="Split it"):
        cells(saved(gzip.compress(CLEAN.encode() * 100)))


ITEMS = ["[spunge]", "Earth, Wind & Fire", "10,000 Maniacs", '"Weird Al" Yankovic', "Name", "+44"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "\n".join(ITEMS)),
        ("list.txt", "\r\n\r\n".join(f" {item} " for item in ITEMS).encode("utf-16")),
        ("list.csv", "name\n" + "\n".join(ITEMS)),
        (
            "list.csv",
            '[spunge]\n"Earth, Wind & Fire"\n"10,000 Maniacs"\n"""Weird Al"" Yankovic"\nName\n\'+44',
        ),
        ("list.csv", ";;\n".join(ITEMS) + ";;"),
        ("list.tsv", "name\tgroup\n" + "\tx\n".join(ITEMS)),
        ("list.json", json.dumps(ITEMS)),
        ("list.json", json.dumps({"version": 1, "names": ITEMS})),
        ("list.xlsx", workbook([[None, item] for item in ITEMS])),
    ],
    ids=lambda value: value if str(value).startswith("list") else "",
)
def test_a_list_has_an_item_a_line(saved, name, content):
    assert [text for _, text in read_lines(saved(content, name), ["name"])] == ITEMS


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "A,jazz\nB,rock\n"), ("a.txt", "A\tjazz\nB\trock"), ("a.xlsx", workbook([["A", "jazz"]]))],
    ids=["csv", "txt", "xlsx"],
)
def test_several_columns_need_a_header(saved, name, content):
    with pytest.raises(InputError, match="line 1: several columns"):
        list(read_lines(saved(content, name)))


@given(st.text("'=+-@\t\ra "))
def test_a_guarded_cell_is_no_formula_and_reads_back(text):
    assert not guard_cell(text).startswith(tuple("=+-@\t\r"))
    assert unguard_cell(guard_cell(text)) == text


CELL = st.text(st.sampled_from("'\"=+-@,;|\t\r\n[{#\\ aé坂0"), min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.lists(CELL, min_size=2, max_size=2)))
def test_our_own_csv_reads_back_exactly(saved, rows):
    write_csv(file := io.StringIO(newline=""), ["artist", "genre"], rows)
    assert cells(saved(file.getvalue())) == rows


ANY_CELL = st.sampled_from([None, "", 1, 1.0, True, -0.0, 0]) | st.floats() | CELL


@given(st.integers(1, 3).flatmap(lambda width: st.lists(st.tuples(*[ANY_CELL] * width), min_size=1)))
def test_our_own_csv_is_what_the_csv_module_writes(rows):
    def line(row):
        csv.writer(text := io.StringIO()).writerow(guard_cell(c) if isinstance(c, str) else c for c in row)
        return text.getvalue()[:-2] + "\n"

    write_csv(file := io.StringIO(newline=""), rows[0], rows[1:] * 100)
    assert file.getvalue() == line(rows[0]) + "".join(map(line, rows[1:])) * 100


@given(st.lists(CELL, min_size=1))
def test_our_own_csv_of_one_column_reads_back_exactly(saved, items):
    write_csv(file := io.StringIO(newline=""), ["term"], [[item] for item in items])
    assert [text for _, text in read_lines(saved(file.getvalue()), ["term"])] == items


@pytest.mark.parametrize("form", ["clean", "utf-16", "gzip", "json", "json lines", "xlsx"])
@given(start=st.floats(0, 1), length=st.integers(0, 20), patch=st.binary(max_size=4) | CELL.map(str.encode))
def test_a_damaged_file_gives_storable_rows_or_an_input_error(saved, form, start, length, patch):
    data = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    cut = int(start * len(data))
    with contextlib.suppress(InputError):
        rows = cells(saved(data[:cut] + patch + data[cut + length :]))
        assert all(cell.encode().decode() == cell.strip() for row in rows for cell in row)

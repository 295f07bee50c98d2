import dataclasses

import pytest
from explorers import MBIDS, awkward_workspace, exploring
from workspaces import TERMS, answer, command

from artistspace import AmbiguousArtist, InputError, NoAnswer, UnknownArtist, UsageError, Workspace
from artistspace.common.array_file import ArrayFile, write_arrays
from artistspace.queries import stored
from artistspace.state import drawing, packed_artists


@pytest.fixture(scope="module")
def ws(tmp_path_factory):
    return awkward_workspace(tmp_path_factory.mktemp("space"))


@pytest.fixture(scope="module")
def file(ws):
    assert command("export", "space", "-o", ws.root.parent / "a.space", ws=ws).exit_code == 0
    return Workspace(ws.root.parent / "a.space")


def test_a_file_answers_as_its_workspace(ws, file):
    for question in (
        lambda source: source.similar("miles davis"),
        lambda source: source.similar(MBIDS["Kraftwerk"], unlike="low-2", exclude=["Jeff Mills"]),
        lambda source: source.similar(like=["Chet Baker", "311", "Somebody Else"]),
        lambda source: source.path("Miles Davis", "Bob Marley"),
        lambda source: source.terms("Kraftwerk"),
        lambda source: source.evaluate(),
        lambda source: [dataclasses.replace(each, quote=None) for each in source.find("cool jazz trumpet")],
        lambda source: source.map(),
        lambda source: source.artists(),
        lambda source: source.complete("l"),
        lambda source: (source.artist("311"), source.artist(id="311")),
    ):
        assert question(file) == question(ws)


def test_a_file_gives_reasons_and_no_quotations(ws, file):
    quoted = ws.similar("Miles Davis", explain=True)
    assert quoted[0].reasons
    plain = [dataclasses.replace(each, quotes=(), pages=()) for each in quoted]
    assert file.similar("Miles Davis", explain=True) == plain


def test_a_file_holds_no_page_text_or_address(file):
    content = file.root.read_bytes()
    assert b"Kraftwerk" in content
    assert b"built each" not in content and b"example.org" not in content


def test_names_fail_as_in_the_workspace(file):
    for name, error in ("Low", AmbiguousArtist), ("Kraftwork", UnknownArtist), ("Nobody", NoAnswer):
        with pytest.raises(error):
            file.similar(name)


@pytest.mark.parametrize("source", ["ws", "file"])
def test_one_answer_reads_few_artists(source, request, monkeypatch):
    root = request.getfixturevalue(source).root
    monkeypatch.setattr(stored, "NEIGHBOURS", 0)  # as for a long list
    read, original = set(), packed_artists._PackedArtists._read
    monkeypatch.setattr(
        packed_artists._PackedArtists, "_read", lambda self, at: read.add(int(at)) or original(self, at)
    )
    Workspace(root).similar("Kraftwerk", k=2)
    assert len(read) == 3


def test_a_file_brings_its_map(ws, file, monkeypatch):
    monkeypatch.delattr(drawing, "_draw")
    assert Workspace(file.root).map() == ws.map()


@pytest.mark.parametrize(
    "arguments", ["status", "search jazz", "index", "remove Kraftwerk", "sweep", "export text -o a.csv"]
)
def test_a_command_that_needs_pages_says_so(file, arguments, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    result = command(*arguments.split(), ws=file)
    assert (result.exit_code, "This needs the pages" in result.stderr) == (1, True)


def test_a_file_has_one_model_and_its_own_terms(ws, tmp_path):
    ws.export("space", tmp_path / "p.space", model="paper", dictionary=TERMS)
    file = Workspace(tmp_path / "p.space")
    assert file.similar("Kraftwerk") == ws.similar("Kraftwerk", model="paper", dictionary=TERMS)
    assert answer("evaluate", ws=file)[0]["map"] == ws.evaluate("paper", dictionary=TERMS)[0]["map"]
    with pytest.raises(UsageError, match="holds only the model"):
        file.similar("Kraftwerk", model="bm25")
    with pytest.raises(UsageError, match="its own terms"):
        file.similar("Kraftwerk", dictionary=["jazz"])
    with exploring(file) as client:
        assert client.api("similar", artist="Kraftwerk")[0]["artist"] == "Jeff Mills"


@pytest.mark.parametrize("export", ["neighbours a.csv", "weights a.npz", "dictionary a.txt", "space a.space"])
def test_a_file_exports_as_its_workspace(ws, file, export, tmp_path):
    what, name = export.split()
    ws.export(what, tmp_path / name)
    file.export(what, tmp_path / f"again-{name}")
    assert (tmp_path / name).read_bytes() == (tmp_path / f"again-{name}").read_bytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda whole: b"", "not a space file"),
        (lambda whole: b"artist,genre\n", "not a space file"),
        (lambda whole: whole[:-100], "damaged: it has"),
        (lambda whole: whole + b"more", "damaged: it has"),
        (lambda whole: whole.replace(b"Kraftwerk", b"Kraftwork"), "damaged: the checksum"),
    ],
)
def test_a_damaged_file_is_refused(file, tmp_path, content, message):
    (tmp_path / "b.space").write_bytes(content(file.root.read_bytes()))
    result = command("similar", "Miles Davis", "-w", tmp_path / "b.space")
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize("change", [{"space": 99}, {"layout": 99}, {"model": "better"}])
def test_a_newer_file_asks_for_an_upgrade(file, tmp_path, change):
    arrays = ArrayFile(file.root)
    with (tmp_path / "b.space").open("wb") as newer:
        write_arrays(newer, arrays, arrays.about | change)
    with pytest.raises(InputError, match="Upgrade artistspace"):
        Workspace(tmp_path / "b.space").similar("Miles Davis")


def test_a_missing_file_is_not_taken_for_a_new_workspace(tmp_path):
    with pytest.raises(InputError, match="export space"):
        Workspace(tmp_path / "b.space").similar("Miles Davis")

"""Suggestions for a library, in Python and as Lidarr's list."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import requests

from artistspace import NoAnswer, UsageError, Workspace

LISTS = Path(__file__).parents[1] / "crawler/library/lists"
SCENES = {
    "bebop trumpet saxophone swing": [
        "Miles Davis",
        "John Coltrane",
        "Charlie Parker",
        "Thelonious Monk",
        "Al Rare",
    ],
    "guitar psychedelic rock harmonica": [
        "The Kinks",
        "The Beatles",
        "The Rolling Stones",
        "The Byrds",
        "Earth",
    ],
    "reggae dub ska organ": [
        "Bob Marley & the Wailers",
        "Peter Tosh",
        "Earth, Wind & Fire",
        "Nemo",
        "Nemo",
        "Ska Two",
    ],
}
JAZZ, ROCK, REGGAE = SCENES.values()
FILLER = "They have recorded several albums since they began, and they tour whenever they can. " * 4


def mbid(number):
    return f"{number:08}-1111-1111-1111-111111111111"


def filled(folder):
    ws = Workspace(folder, workers=1)
    rows = [(name, words) for words, names in SCENES.items() for name in names]
    famous = {"Earth": "They admire Thelonious Monk.", "The Kinks": "They met Thelonious Monk."}
    ws.import_pages(
        {
            "artist": name,
            "mbid": mbid(number),
            "text": f"{name} plays {words}. {famous.get(name, '')} {FILLER}",
        }
        for number, (name, words) in enumerate(rows)
    )
    return ws


@pytest.fixture(scope="module")
def ws(tmp_path_factory):
    return filled(tmp_path_factory.mktemp("ws"))


def suggested(ws, like, k=99, **options):
    return [each.artist for each in ws.similar(like=like, k=k, model="paper", **options)]


@pytest.mark.parametrize(
    ("like", "owned"),
    [
        (LISTS / "like-feat.csv", JAZZ[:4]),
        (LISTS / "like-spellings.txt", ROCK[:4]),
        (["Charlie Parker & Thelonious Monk"], JAZZ[2:4]),
        (["Bob Marley"], REGGAE[:1]),
        (["Earth, Wind and Fire"], ["Earth, Wind & Fire"]),
        (["Peter Tosh", "Somebody x Earth", "Nemo"], ["Peter Tosh", "Earth", "Nemo"]),
        (["Peter Tosh", {"artist": "Beatles", "mbid": mbid(99)}], ["Peter Tosh", "The Beatles"]),
    ],
)
def test_what_the_library_has_is_never_suggested(ws, like, owned):
    assert {*JAZZ, *ROCK, *REGGAE} - set(suggested(ws, like)) == set(owned)


@pytest.mark.parametrize(
    ("column", "much", "little"), [("plays", 900, 2), ("rating", 5, 2), ("rating", 3, 1)]
)
def test_plays_and_ratings_steer(ws, column, much, little):
    for first, second in (JAZZ, ROCK), (ROCK, JAZZ):
        like = [{"artist": first[0], column: much}, {"artist": second[0], column: little}]
        found = suggested(ws, like)
        assert found[0] in first and second[0] not in found


def test_obscurity_trades_the_much_named_for_the_little_named(ws):
    assert suggested(ws, JAZZ[:3], 1, obscurity=-1) == ["Thelonious Monk"]
    assert suggested(ws, JAZZ[:3], 1, obscurity=1) == ["Al Rare"]
    with pytest.raises(UsageError, match="from -1 to 1"):
        suggested(ws, JAZZ, obscurity=float("nan"))


def test_lidarr_gets_only_artists_whose_identity_is_certain(tmp_path):
    ws = filled(tmp_path / "ws")
    with pytest.raises(NoAnswer, match="--like"):
        ws.wanted()
    with sqlite3.connect(ws.folder.store) as db:
        db.execute("UPDATE artists SET origin = 'discovered' WHERE name != 'Peter Tosh'")
        db.execute("UPDATE artists SET mbid = '' WHERE name = 'Ska Two'")
        db.execute(
            "INSERT INTO searches (artist, engine, query, depth, started_at, completed_at, remark) "
            "SELECT number, 'wikipedia', name, 1, 0, 0, 'another mbid' FROM artists WHERE name = 'Earth'"
        )
    db.close()
    ws = Workspace(ws.root, workers=1)
    ws.correct("The Byrds", ban=True)
    ws.export("space", tmp_path / "a.space")
    with ws.serving() as address:
        listed = requests.get(address + "lidarr").json()
        assert requests.get(address + "lidarr?k=1").json() == listed[:1]
    assert listed[0]["name"] in REGGAE and listed[0]["MusicBrainzId"] == ws.artist(listed[0]["name"]).mbid
    left_out = {*JAZZ, *ROCK, *REGGAE} - {each["name"] for each in listed}
    assert left_out == {"Peter Tosh", "Ska Two", "Nemo", "Earth", "The Byrds"}
    with Workspace(tmp_path / "a.space").serving(like=["Peter Tosh"]) as address:
        for _ in range(100):
            if (reply := requests.get(address + "lidarr")).ok:
                break
        assert reply.json() == listed
    with closing(sqlite3.connect(ws.folder.store)) as db, db:
        db.execute("UPDATE artists SET mbid = ''")
    ws.correct("Earth", ban=True)  # a new revision
    with pytest.raises(NoAnswer, match="MusicBrainz id"):
        ws.wanted()

import gzip
import json
import random
import tracemalloc

import pytest

from artistspace.common.errors import AmbiguousArtist, InputError
from artistspace.crawler.artists.directory import Directory
from artistspace.crawler.artists.lists import read_artists
from artistspace.crawler.importing.pages import ImportSummary, import_pages
from artistspace.crawler.importing.url_tables import UrlSummary, add_urls
from artistspace.crawler.store.artists import add_artists
from artistspace.crawler.store.pages import PAGE_LIMIT, TOO_LARGE, read_pages
from artistspace.crawler.store.store import Store
from artistspace.crawler.truth.read import read_truth


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "pages.sqlite") as store:
        yield store


@pytest.fixture
def artists(store):
    namesakes = [{"artist": "Nirvana", "id": "us"}, {"artist": "Nirvana", "id": "uk"}]
    return add_artists(store, read_artists(["Air", "AC/DC", *namesakes]))


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(gzip.compress(data, 1) if name.endswith(".gz") else data)
        return tmp_path / name

    return save


def listing(store):
    query = "SELECT artist, rank, url FROM listing JOIN pages ON pages.id = page ORDER BY 1, 2"
    return [(artist, rank, url.rpartition("/")[2]) for artist, rank, url in store.db.execute(query)]


def bodies(store):
    return {page.url.rpartition("/")[2]: page.body for page in read_pages(store, range(100))}


def test_urls_keep_their_best_rank_or_take_the_files_order(store, artists, saved):
    notices = []
    table = "artist,url,rank\nAir,a,9\nAir,b,5.0\nAir,a,2\nAir,c,7\nac/dc,c,\nAC/DC,a,\nAC/DC,c,\nÀir,d,1\n"
    assert add_urls(store, artists, saved("urls.csv", table), 2, notices.append) == UrlSummary(2, 4, 1)
    assert listing(store) == [(1, 2, "a"), (1, 5, "b"), (2, 1, "c"), (2, 2, "a")]
    assert '"Àir"' in notices[0]
    assert "left out 1 URL beyond each artist's best 2" in notices[1]


@pytest.mark.parametrize(
    ("table", "error", "message"),
    [
        ("artist,url\nAir,a\nNirvana,b\n", AmbiguousArtist, r"line 3: 2 artists are called .* artist_id"),
        ("artist,url,rank\nAir,a,first\n", InputError, "line 2: the rank 'first'"),
        ("artist,url,rank\nAir,a,1.000\n", InputError, "line 2: the rank '1.000'"),
        ("artist,url\nAir,a\n,b\n", InputError, "line 3: an artist is missing"),
        ("artist,url\nLow,a\n", InputError, "no URL for any artist"),
        ("artist,address\nAir,a\n", InputError, "no 'url' column"),
    ],
)
def test_a_bad_url_table_changes_nothing(store, artists, saved, table, error, message):
    with pytest.raises(error, match=message):
        add_urls(store, artists, saved("urls.csv", table))
    assert listing(store) == []


def test_pages_are_matched_by_artist_or_through_the_urls(store, artists, saved):
    urls = saved("urls.csv", "artist,artist_id,url\nNirvana,uk,a\nAir,,a\nAir,,absent\n")
    pages = [
        {"url": "a", "title": "[/b] live", "text": "psychedelic"},
        {"url": "b", "html": "<p>Björk</p>", "artist": "AC/DC", "rank": 4},
        {"url": "c", "text": "duo", "artist": "Air"},
        {"url": "c", "text": "another text", "artist_id": "us"},
        {"url": "d", "text": "unclaimed"},
        {"url": "e", "text": "unclaimed", "artist": "Low"},
    ]
    summary = import_pages(store, artists, [saved("pages.jsonl.gz", pages)], urls)
    assert summary == ImportSummary(artists=4, pages=4, changed=4, passed_over=2, refused=0, missing=1)
    assert listing(store) == [
        (1, 1, "a"),
        (1, 2, "absent"),
        (1, 3, "c"),
        (2, 4, "b"),
        (3, 1, "c#us"),
        (4, 1, "a"),
    ]
    assert {url: (body.content(), body.content_type, body.title) for url, body in bodies(store).items()} == {
        "a": (b"psychedelic", "text/plain; charset=utf-8", "[/b] live"),
        "b": ("<p>Björk</p>".encode(), "text/html; charset=utf-8", ""),
        "c": (b"duo", "text/plain; charset=utf-8", ""),
        "c#us": (b"another text", "text/plain; charset=utf-8", ""),
    }


def test_importing_again_writes_only_what_differs(store, artists, saved):
    urls = saved("urls.csv", "artist,url\nAir,a\nAir,b\nAir,empty\n")
    pages = [{"url": "a", "text": "one"}, {"url": "a", "text": "two"}, {"url": "empty", "text": ""}]
    pages += [
        {"url": "b", "text": "three", "artist": "Air", "rank": 7},
        {"url": "c", "text": "x", "artist": "Air"},
    ]
    import_pages(store, artists, [saved("pages.jsonl", pages)], urls)
    revision = store.revision
    assert import_pages(store, artists, [saved("pages.jsonl", pages)], urls).changed == 0
    assert store.revision == revision
    pages[0]["text"] = "new"
    assert import_pages(store, artists, [saved("pages.jsonl", pages)], urls).changed == 1
    assert bodies(store)["a"].content() == b"new"


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ('{"url": "a", "text": "x", "artist": "Air"}\n{"url": "b", "te\n', "line 2: broken JSON"),
        ([{"url": "a", "text": "x"}], "--urls"),
        ([{"url": "a", "body": "x", "artist": "Air"}], "'text' or 'html'"),
        ([{"url": "", "text": "x", "artist": "Air"}], "line 1: this page has no URL"),
    ],
)
def test_a_bad_file_of_pages_changes_nothing(store, artists, saved, pages, message):
    revision = store.revision
    with pytest.raises(InputError, match=message):
        import_pages(store, artists, [saved("pages.jsonl", pages)])
    assert (store.revision, listing(store), bodies(store)) == (revision, [], {})


def test_a_page_past_the_limit_is_refused_and_the_rest_stored(store, artists, saved):
    notices = []
    pages = [
        {"url": url, "artist": "Air", "text": "a" * (PAGE_LIMIT + more)} for url, more in [("x", 1), ("y", 0)]
    ]
    assert import_pages(store, artists, [saved("pages.jsonl", pages)], notify=notices.append).refused == 1
    assert store.db.execute("SELECT url, state, reason FROM pages ORDER BY url").fetchall() == [
        ("x", "refused", TOO_LARGE),
        ("y", "fetched", ""),
    ]
    assert TOO_LARGE in notices[0]


def test_memory_does_not_grow_with_a_file_of_pages(store, artists, saved):
    text = random.Random(0).randbytes(25_000).hex()
    path = saved("pages.jsonl", [{"url": f"{n}", "artist": "Air", "text": text} for n in range(300)])
    tracemalloc.start()
    try:
        assert import_pages(store, artists, [path]).pages == 300
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 4
    finally:
        tracemalloc.stop()


def test_a_folder_per_artist(store, artists, saved, tmp_path):
    for name in ["10.html", "2.html.gz", "2_files/frame.html", ".DS_Store", "cover.jpg"]:
        saved(f"pages/AC_DC/{name}", "<p>rock</p>")
    saved("pages/uk/notes/bio.txt", "café".encode("utf-16"))
    saved("pages/Low/1.html", "<p>slow</p>")
    saved("pages/stray.html", "<p>whose?</p>")
    notices = []
    summary = import_pages(store, artists, [tmp_path / "pages"], notify=notices.append)
    assert (summary.pages, summary.passed_over, summary.refused) == (3, 1, 1)
    assert listing(store) == [(2, 1, "2.html.gz"), (2, 2, "10.html"), (2, 3, "cover.jpg"), (4, 1, "bio.txt")]
    assert bodies(store)["bio.txt"].content().decode() == "café"
    assert all(any(word in notice for notice in notices) for word in ["stray.html", "cover.jpg", '"Low"'])
    revision = store.revision
    import_pages(store, artists, [tmp_path / "pages"])
    assert store.revision == revision


def test_a_folder_is_not_hidden_if_its_artist_begins_with_a_dot(store, saved, tmp_path):
    saved("pages/.38 Special/1.html", "<p>southern rock</p>")
    saved("pages/.git/description.txt", "no page")
    artists = add_artists(store, read_artists([".38 Special", "Git"]))
    summary = import_pages(store, artists, [tmp_path / "pages"])
    assert (listing(store), summary.passed_over) == ([(1, 1, "1.html")], 0)


def test_a_folder_named_after_namesakes_is_refused(store, artists, saved, tmp_path):
    saved("pages/Nirvana/1.html", "<p>grunge</p>")
    with pytest.raises(AmbiguousArtist, match="Name it by the id"):
        import_pages(store, artists, [tmp_path / "pages"])


def test_truth_gives_each_pair_once_and_counts_the_rest(artists, saved):
    notices = []
    table = "artist,similar_artist,similar_artist_id\nAir,AC/DC,\nair,Nirvana,uk\n"
    table += "Air,Low,\nAir,Air,\nAir,AC/DC,\n"
    firsts, seconds = read_truth(saved("truth.csv", table), Directory(artists), notices.append)
    assert (firsts.tolist(), seconds.tolist()) == ([0, 0], [1, 3])
    assert "1 of 5 rows" in notices[0] and "2 rows" in notices[1]
    with pytest.raises(AmbiguousArtist, match=r"line 2: .* similar_artist_id"):
        read_truth(saved("truth.csv", "artist,similar_artist\nAir,Nirvana\n"), Directory(artists))


@pytest.mark.parametrize("source", ["pages.jsonl", "saved"])
def test_pages_that_are_not_utf8_get_one_notice_with_a_sample(store, artists, saved, tmp_path, source):
    texts = [b"plain", b"Bj\xf6rk", b"caf\xe9"]
    lines = [b'{"artist": "Air", "url": "%d.txt", "text": "%s"}' % pair for pair in enumerate(texts)]
    saved("pages.jsonl", b"\n".join(lines))
    for number, text in enumerate(texts):
        saved(f"saved/Air/{number}.txt", text)
    notices = []
    import_pages(store, artists, [tmp_path / source], notify=notices.append)
    (notice,) = notices
    assert "Björk" in notice
    assert ("line 2" if source == "pages.jsonl" else "1.txt") in notice
    assert bodies(store)["2.txt"].content().decode() == "café"

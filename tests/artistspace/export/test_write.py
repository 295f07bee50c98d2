import gzip
import json

import ir_measures
import networkx
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse
from workspaces import TERMS, make_workspace

from artistspace import NoAnswer, UsageError, Workspace
from artistspace.export import write
from artistspace.export.formats import FORMATS
from artistspace.features.matrix_files import load_page_counts

NAMES = ["Miles Davis", "Chet Baker", "Kraftwerk", "Jeff Mills", "Bob Marley"]
ODD_NAMES = ["=1+1", "NA", "007", "AC/DC", "Earth, Wind & Fire", "坂本龍一", "<b>", "@x", "!!!", "???"]


@pytest.fixture(scope="module")
def ws(tmp_path_factory):
    ws = make_workspace(tmp_path_factory.mktemp("exports"))
    ws.correct("Nobody", ban=True)
    return ws


@pytest.fixture
def export(ws, tmp_path):
    def written(what, name, **options):
        ws.export(what, tmp_path / name, **{"model": "paper", "dictionary": TERMS} | options)
        return tmp_path / name

    return written


def test_page_counts_open_in_numpy_and_scipy_with_unused_terms_too(export):
    path = export("page-counts", "counts.npz")
    arrays = np.load(path)
    assert arrays["columns"].tolist() == TERMS
    assert arrays["artists"].tolist() == [NAMES[row] for row in (0, 0, 1, 2, 2, 3, 4)]
    assert arrays["rows"][0].startswith("https://example.org/")
    assert arrays["genres"][-1] == "Reggae"
    assert json.loads(str(arrays["provenance"]))["text"] == "main"
    assert sparse.load_npz(path).toarray()[[0, 6]].tolist() == [[2, 1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 0]]


def test_page_counts_read_back_whole(ws, export):
    original, loaded = ws.fitted().page_counts(TERMS), load_page_counts(export("page-counts", "c.npz"))
    assert (loaded.counts != original.counts).nnz == 0
    assert loaded.owners.tolist() == original.owners.tolist()
    assert (loaded.artists, loaded.unplaced) == (original.artists, original.unplaced)


def test_every_format_of_artist_counts_holds_the_same_numbers(export):
    expected = sparse.load_npz(export("artist-counts", "a.npz")).toarray()
    assert expected[0].tolist() == [3, 2, 1, 0, 0, 0, 0]
    market = export("artist-counts", "a.mtx")
    assert io.mmread(market, spmatrix=False).toarray().tolist() == expected.tolist()
    assert market.with_name("a.rows.txt").read_text().splitlines() == NAMES
    assert market.with_name("a.columns.txt").read_text().splitlines() == TERMS
    readers = {"csv": pd.read_csv, "csv.gz": pd.read_csv, "json": pd.read_json, "parquet": pd.read_parquet}
    for ending, read in readers.items():
        cells = read(export("artist-counts", f"a.{ending}"))
        wide = cells.pivot(index="artist", columns="term", values="count").reindex(NAMES, columns=TERMS)
        assert wide.fillna(0).to_numpy().tolist() == expected.tolist()


def test_similarity_is_the_cosine_of_the_weights_and_agrees_with_similar(ws, export):
    weights = sparse.load_npz(export("weights", "w.npz")).toarray()
    unit = weights / np.linalg.norm(weights, axis=1, keepdims=True)
    matrix = np.load(export("similarity", "s.npz"))["matrix"]
    assert matrix == pytest.approx(unit @ unit.T)
    assert pd.read_csv(export("similarity", "s.csv"), index_col=0).to_numpy() == pytest.approx(matrix)
    assert io.mmread(export("similarity", "s.mtx"), spmatrix=False) == pytest.approx(matrix)
    nearest = ws.similar("Miles Davis", 1, model="paper", dictionary=TERMS)[0]
    assert (nearest.artist, nearest.score) == ("Chet Baker", pytest.approx(matrix[0, 1]))


@pytest.mark.parametrize("model", ["paper", "default"])
def test_every_kind_is_written_in_each_of_its_formats(export, model):
    for what, endings in FORMATS.items():
        if what == "vectors":  # a variant has none; see test_coordinates.py
            continue
        for ending in endings:
            assert export(what, what + ending, model=model).stat().st_size > 0


def test_an_outside_scorer_sees_our_order_even_among_ties(ws, export):
    run, qrels = str(export("run", "run.txt")), str(export("qrels", "qrels.txt"))
    lines = list(ir_measures.read_trec_run(run))
    marley = [line for line in lines if line.query_id.startswith("bob-marley")]
    ours = ws.similar("Bob Marley", model="paper", dictionary=TERMS)
    assert len({neighbour.score for neighbour in ours}) == 1
    assert [line.doc_id for line in marley] == [neighbour.id for neighbour in ours]
    assert [line.score for line in marley] == sorted({line.score for line in marley}, reverse=True)
    first = ir_measures.P @ 1
    theirs = ir_measures.calc_aggregate([first], ir_measures.read_trec_qrels(qrels), lines)[first]
    assert theirs == 4 / 5  # the artist without pages scores 0


def test_odd_names_stay_text_in_every_format(tmp_path):
    ws = make_workspace(tmp_path, {(name, ""): [f"jazz {TERMS[n % 6]}"] for n, name in enumerate(ODD_NAMES)})
    for name in "n.csv", "n.json", "n.graphml", "n.npz":
        ws.export("neighbours", tmp_path / name, model="sum.TF_B.IDF_A.COSSIM", dictionary=TERMS, k=1)
    assert np.load(tmp_path / "n.npz")["rows"].tolist() == ODD_NAMES
    assert [row["artist"] for row in json.loads((tmp_path / "n.json").read_bytes())] == ODD_NAMES
    graph = networkx.read_graphml(tmp_path / "n.graphml")
    assert [label for _id, label in graph.nodes(data="label")] == ODD_NAMES
    assert graph.number_of_edges() == len(ODD_NAMES)
    cells = pd.read_csv(tmp_path / "n.csv", dtype=str, keep_default_na=False)["artist"]
    assert cells.tolist() == [f"'{name}" if name[0] in "=@" else name for name in ODD_NAMES]


@pytest.mark.parametrize(("what", "name"), [("text", "pages.jsonl.gz"), ("warc", "pages.warc.gz")])
def test_exports_make_an_equal_workspace(ws, export, tmp_path, what, name):
    copy = Workspace(tmp_path / "copy", workers=1)
    copy.import_pages(export("artists", "artists.csv"), export(what, name), urls=export("urls", "urls.csv"))
    assert gzip.decompress((tmp_path / name).read_bytes())
    assert copy.artists() == ws.artists()
    assert copy.similar("Kraftwerk") == ws.similar("Kraftwerk")


def test_artists_without_a_row_are_named(tmp_path):
    notices = []
    make_workspace(tmp_path, notify=notices.append).export("artist-counts", tmp_path / "a.npz")
    assert "Nobody" in notices[-1]


def test_a_refused_export_leaves_the_old_file_and_no_other(export, tmp_path, monkeypatch):
    monkeypatch.setattr(write, "DENSE_LIMIT", 4)
    (tmp_path / "s.npz").write_text("mine")
    with pytest.raises(NoAnswer, match="at most 4 artists"):
        export("similarity", "s.npz")
    with pytest.raises(UsageError, match=r"\.npz"):
        export("weights", "s.graphml")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("s.npz", "mine")]


def test_a_file_that_is_replaced_keeps_its_permissions(export):
    path = export("artists", "artists.csv")
    path.chmod(0o600)
    mode = path.stat().st_mode
    assert export("artists", "artists.csv").stat().st_mode == mode


def test_qrels_that_would_fill_a_disk_are_refused(ws, tmp_path, monkeypatch):
    monkeypatch.setattr(write, "DENSE_LIMIT", 1)
    with pytest.raises(NoAnswer, match="pairs of artists share a genre"):
        ws.export("qrels", tmp_path / "qrels.txt")
    assert not (tmp_path / "qrels.txt").exists()

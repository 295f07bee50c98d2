"""Putting together what `export` writes."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from artistspace.common.errors import NoAnswer
from artistspace.common.files import PathLike, whole_file
from artistspace.common.tables.write import TABLE_WRITERS, Table
from artistspace.crawler.artists.artist import Artist
from artistspace.crawler.artists.directory import Directory
from artistspace.crawler.store.pages import listed_bodies, read_pages
from artistspace.crawler.truth.read import read_truth
from artistspace.export.coordinates import write_map, write_model_vectors
from artistspace.export.formats import export_file, export_format
from artistspace.export.graph_and_trec import edges, trec_id, write_graphml, write_qrels, write_run
from artistspace.features.dictionary import Dictionary
from artistspace.features.matrix_files import DenseBlocks, LabelledMatrix, write_mtx, write_npz
from artistspace.features.term_spaces import TermSpace
from artistspace.features.weighting import aggregate
from artistspace.queries.page_states import page_states
from artistspace.research.vector_files import read_vectors
from artistspace.similarity.evaluation.relevance import Relevance
from artistspace.similarity.exclusions import finite
from artistspace.similarity.neighbours import Neighbours, row_blocks
from artistspace.similarity.outside import OutsideVectors, check_weight
from artistspace.state.blended import BlendedSpace
from artistspace.state.fitted import FACTS, Fitted
from artistspace.state.snapshot import Snapshot
from artistspace.state.space import Space
from artistspace.state.space_file import SpaceFile, write_space

DENSE_LIMIT = 20_000
_USE_A_MODEL = ("weights", "similarity", "neighbours", "run")


@dataclass
class Export:
    contents: Fitted | SpaceFile
    what: str
    model_name: str
    terms: Dictionary | TermSpace | None
    k: int | None = None
    truth: PathLike | None = None
    scheduler: Any = None
    blend: tuple[PathLike, float] | None = None
    """A file of outside vectors, and their weight."""

    @property
    def fitted(self) -> Fitted:
        return self.contents.with_pages()

    @property
    def snapshot(self) -> Snapshot:
        return self.fitted.snapshot

    def write(self, path: Path) -> None:
        ending = export_format(self.what, path)
        if self.what == "warc":  # compressed record by record, as its readers expect
            with whole_file(path) as raw:
                self._write_warc(raw, path.suffix.lower() == ".gz")
        else:
            with export_file(path) as file:
                self._write(file, ending, path)

    def _write(self, file: Any, ending: str, path: Path) -> None:
        if self.what == "space":
            write_space(file, self._space, FACTS, self.scheduler)
        elif self.what == "vectors":
            write_model_vectors(file, ending, self._space)
        elif self.what == "map":
            write_map(file, ending, self._space)
        elif self.what == "run":
            write_run(file, self._artists, self._neighbours(default_k=100), self._space.name)
        elif self.what == "qrels":
            everyone = [*self.contents.roster.ranked, *self.contents.roster.unplaced]
            write_qrels(file, everyone, self._relevant_pairs(everyone))
        elif ending == ".graphml":
            write_graphml(file, self._artists, self._neighbours())
        elif ending == ".txt":
            file.writelines(f"{term}\n".encode() for term in self._terms())
        elif ending == ".npz":
            write_npz(file, self.matrix())
        elif ending == ".mtx":
            write_mtx(file, self.matrix(), path)
        else:
            TABLE_WRITERS[ending](file, self._table())

    @cached_property
    def _artists(self) -> Sequence[Artist]:
        """Those that get a row."""
        self.contents.roster.check_has_pages()
        if unplaced := self.contents.roster.unplaced:
            names = "; ".join(artist.name for artist in unplaced)
            self.contents.notify(f"Left out, for want of a usable page ({len(unplaced):,}): {names}")
        return list(self.contents.roster.ranked)

    @cached_property
    def _space(self) -> Space:
        space = partial(self.contents.space, self.model_name, self.terms, self.scheduler)
        if not self.blend:
            return space()
        path, weight = self.blend[0], check_weight(self.blend[1])
        vectors = read_vectors(path, list(self.contents.roster.ranked), self.contents.notify)
        return BlendedSpace(space(), OutsideVectors(vectors, weight))

    def _terms(self) -> Sequence[str]:
        is_file = isinstance(self.contents, SpaceFile)
        return (self._space.dictionary if is_file else self.fitted.dictionary(self.terms)).terms

    def _neighbours(self, default_k: int = 10) -> Neighbours:
        return self._space.neighbours(self.k or default_k, self.scheduler)

    def matrix(self) -> LabelledMatrix:
        artists = self._artists
        rows = names = [artist.name for artist in artists]
        columns: Sequence[str] = names
        if self.what == "similarity":
            matrix: Any = self._similarity()
        elif self.what == "neighbours":
            indices, scores = self._neighbours()
            found = np.nonzero(indices >= 0)
            matrix = sparse.csr_array((scores[found], (found[0], indices[found])), shape=(len(names),) * 2)
        elif self.what == "weights":
            matrix, columns = self._space.model.term_weights(), self._terms()
        else:
            counts, corpus = self.fitted.page_counts(self.terms), self.snapshot.corpus
            matrix, columns = counts.counts, counts.terms
            if self.what == "page-counts":
                rows, artists = (
                    corpus.index.urls(corpus.docs),
                    [artists[row] for row in corpus.owners.tolist()],
                )
            else:
                matrix = aggregate(matrix, counts.owners, "sum").astype(np.int64)
        origin = self._space.provenance() if self.what in _USE_A_MODEL else self.fitted.provenance(self.terms)
        provenance = {"export": self.what, **origin}
        return LabelledMatrix(matrix, rows, columns, artists, self.contents.roster.unplaced, provenance)

    def _similarity(self) -> DenseBlocks:
        size = len(self._artists)
        if size > DENSE_LIMIT:
            raise NoAnswer(
                f"A dense matrix holds at most {DENSE_LIMIT:,} artists, and there are {size:,}. "
                "Export neighbours instead."
            )
        return DenseBlocks(
            (size, size), (finite(self._space.model.scores(rows)) for rows in row_blocks(size))
        )

    def _table(self) -> Table:
        tables = {
            "neighbours": self._neighbour_table,
            "similarity": self._similarity_table,
            "artists": self._artist_table,
            "urls": self._url_table,
            "corrections": self._correction_table,
            "dictionary": self._dictionary_table,
            "text": self._text_table,
        }
        return tables.get(self.what, self._cell_table)()

    def _cell_table(self) -> Table:
        """A row per cell that is not 0: in full, these matrices would be almost all zeros."""
        labelled, by_page = self.matrix(), self.what == "page-counts"
        matrix, terms = labelled.matrix, labelled.columns

        def cells(row: int, start: int, end: int) -> Iterator[tuple]:
            artist, url = labelled.artists[row], [itertools.repeat(labelled.rows[row])] * by_page
            found = (
                map(terms.__getitem__, matrix.indices[start:end].tolist()),
                matrix.data[start:end].tolist(),
            )
            return zip(itertools.repeat(artist.name), *url, *found, itertools.repeat(artist.id), strict=False)

        bounds = matrix.indptr.tolist()
        rows = itertools.chain.from_iterable(map(cells, itertools.count(), bounds, bounds[1:]))
        value_name = "weight" if self.what == "weights" else "count"
        return Table(["artist", *["url"] * by_page, "term", value_name, "artist_id"], rows)

    def _similarity_table(self) -> Table:
        names = [artist.name for artist in self._artists]
        taken = Counter(["artist", *names])
        labels = [f"{a.name} [{a.id}]" if taken[a.name] > 1 else a.name for a in self._artists]
        scores: Iterable[NDArray] = itertools.chain.from_iterable(self._similarity().blocks)
        rows = ([label, *row.tolist()] for label, row in zip(labels, scores, strict=True))
        return Table(["artist", *labels], rows)

    def _neighbour_table(self) -> Table:
        found = edges(self._artists, self._neighbours())
        rows = ((a.name, b.name, rank, score, a.id, b.id) for a, b, rank, score in found)
        return Table(["artist", "similar_artist", "rank", "score", "artist_id", "similar_artist_id"], rows)

    def _artist_table(self) -> Table:
        rows = (
            (a.name, a.genre, a.id, a.mbid, "; ".join(a.aliases), a.hint, a.language, trec_id(a), a.origin)
            for a in self.contents.roster.artists
        )
        return Table(
            ["artist", "genre", "id", "mbid", "aliases", "hint", "language", "trec_id", "origin"], rows
        )

    def _url_table(self) -> Table:
        snapshot = self.snapshot
        found = page_states(snapshot, np.arange(len(snapshot.listing.pages)))
        names, ids = np.array([(a.name, a.id) for a in snapshot.artists], object).reshape(-1, 2).T
        columns = names[found.owners], found.ranks, found.urls, found.states, found.reasons, ids[found.owners]
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return Table(["artist", "rank", "url", "state", "reason", "artist_id"], rows)

    def _correction_table(self) -> Table:
        rows = ((c.artist, c.kind, c.target, c.artist_id, c.target_id) for c in self.snapshot.corrections)
        return Table(["artist", "kind", "target", "artist_id", "target_id"], rows)

    def _dictionary_table(self) -> Table:
        return Table(["term"], ([term] for term in self._terms()))

    def _text_table(self) -> Table:
        index, docs = self.snapshot.index, self.snapshot.corpus.distinct_docs
        rows = zip(index.urls(docs), index.titles(docs), index.texts(docs), strict=True)
        return Table(["url", "title", "text"], rows)

    def _relevant_pairs(self, everyone: Sequence[Artist]) -> Iterator[tuple[int, int]]:
        """As `evaluate` judges, so an artist without pages is a query too."""
        roster = self.contents.roster
        if self.truth is not None:
            return zip(*read_truth(self.truth, Directory(everyone), self.contents.notify), strict=True)
        relevance = Relevance.by_genre(roster.ranked, roster.unplaced)
        if (pairs := int(relevance.totals[relevance.queries].sum())) > DENSE_LIMIT**2:
            raise NoAnswer(
                f"{pairs:,} pairs of artists share a genre, and qrels hold at most {DENSE_LIMIT**2:,}. "
                "Give --truth, or score your run with 'evaluate --run'."
            )
        return (
            (query, other)
            for query in relevance.queries.tolist()
            for other in np.flatnonzero(relevance.relevant(np.array([query]))).tolist()
        )

    def _write_warc(self, file: BinaryIO, compress: bool) -> None:
        from artistspace.crawler.importing.warc import write_warc

        with self.snapshot.folder.open_store() as store, store.reading():
            write_warc(file, read_pages(store, [page for page, _body in listed_bodies(store)]), compress)

"""The default model beside its baselines, each figure with its 95% bootstrap interval.

    python benchmarks/quality.py SHARED [TABLE]... [--keep FOLDER] [--half tuning|other]

The tables are means (the default), thin, newcomers, namesakes, steadiness and parts. Each takes a few
minutes. With onnxruntime, tokenizers<0.23 and huggingface_hub installed, means and newcomers add a text
encoder as a baseline, which they download.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from quality_baselines import DICTIONARY, MODELS
from quality_cases import LANGUAGES, Cases, first_pages, is_tuning, some_artists

from artistspace.crawler.artists.directory import Directory
from artistspace.crawler.truth.read import read_truth
from artistspace.features.corpus import Corpus
from artistspace.similarity.default import fitting
from artistspace.similarity.default.model import load
from artistspace.similarity.default.settings import Settings
from artistspace.similarity.evaluation.evaluate import evaluate
from artistspace.similarity.evaluation.relevance import Relevance
from artistspace.similarity.model import Scorer, tie_order
from artistspace.similarity.neighbours import best, candidate_scores

TRUTH = {"listeners": "similar-listeners.csv", "influence": "similar-influence.csv.gz"}
MEASURES = {323: ["genre MAP"], 3000: ["listeners", "influence", "in no top 10"]}
TARGETS = {
    "means": "MAP 0.760, listeners 0.438, influence 0.228 (goals 0.82, 0.52, 0.26); in no top 10 0.01",
    "newcomers": "English: fit 0.65, huddle 0.15, found 0.60; other languages: fit 0.45, huddle 0.20",
    "namesakes": "0.96 of the MAP kept",
    "steadiness": "0.05",
}
TERMS, WORDS, NAMES = Settings().views
WITHOUT = {
    "nothing": {},
    "page weights": {"weighs_pages": False},
    "the check for namesakes": {"namesake_cosine": -9},
    "terms near the name": {"term_near_name": 0},
    "terms": {"views": (0, WORDS, NAMES)},
    "words": {"views": (TERMS, 0, NAMES)},
    "names": {"views": (TERMS, WORDS, 0)},
    "smoothing": {"smoothing_passes": 0},
    "the preference for peers": {"popularity_gap": 0},
    "links: named together": {"named_together": 0},
    "links: named on the other's pages": {"named_on_pages": 0},
    "borrowed links": {"borrowed_links": 0},
    "the popularity prior": {"popularity_prior": 0},
    "the lift": {"lifts_unreached": False},
    "all but 2,000 landmarks": {"most_landmarks": 2000},
    "all but 1,000 landmarks": {"most_landmarks": 1000},
}
SMALL_LISTS, SMALL_GENRES, SMALL_ARTISTS_EACH = 12, 4, 5


def interval(values: NDArray, over: NDArray | None = None) -> str:
    """The mean of `values`, or its ratio to the mean of `over`."""
    values, over = np.asarray(values, float), np.ones(len(values)) if over is None else over
    draws = np.random.default_rng(0).integers(len(values), size=(2000, len(values)))
    low, high = np.quantile(values[draws].mean(axis=1) / over[draws].mean(axis=1), [0.025, 0.975])
    return f"{values.mean() / over.mean():.3f} ({low:.3f}–{high:.3f})"


def show(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def nearest(corpus: Corpus, model: Scorer, k: int, among: NDArray | bool = True) -> NDArray:
    scores = np.where(among, candidate_scores(model, np.arange(len(corpus.artists))), -np.inf)
    return best(scores, tie_order(artist.id for artist in corpus.artists), k).indices


def small_lists(corpus: Corpus) -> Iterator[Corpus]:
    chance, genres = np.random.default_rng(0), np.array([artist.genre for artist in corpus.artists])
    for _ in range(SMALL_LISTS):
        chosen = chance.choice(np.unique(genres), SMALL_GENRES, replace=False)
        rows = [chance.permutation(np.flatnonzero(genres == each))[:SMALL_ARTISTS_EACH] for each in chosen]
        yield some_artists(corpus, np.sort(np.concatenate(rows)))


class Tables:
    def __init__(self, cases: Cases, half: str | None) -> None:
        self.cases, self.half = cases, half

    def values(self, corpus: Corpus, model: Scorer, measure: str) -> NDArray:
        """One per query."""
        everyone = [*corpus.artists, *corpus.unplaced]
        if measure in TRUTH:
            pairs = read_truth(self.cases.data / TRUTH[measure], Directory(everyone))
            relevance = Relevance.by_truth(
                corpus.artists, corpus.unplaced, pairs, judged_only=measure == "listeners"
            )
        else:
            relevance = Relevance.by_genre(corpus.artists, corpus.unplaced)
        result = evaluate(model, relevance)
        if measure == "in no top 10":
            return result.appearances == 0
        halves = ["tuning" if is_tuning(everyone[query].name) else "other" for query in relevance.queries]
        return result.per_query["ndcg" if measure in TRUTH else "map"][
            [self.half in (None, each) for each in halves]
        ]

    def row(self, corpora: dict[int, Corpus], name: str) -> list[NDArray]:
        fitted = {size: MODELS[name](corpus) for size, corpus in corpora.items()}
        return [self.values(corpora[size], fitted[size], each) for size in corpora for each in MEASURES[size]]

    def means(self) -> None:
        corpora = {size: self.cases.corpus(size) for size in MEASURES}
        for name in MODELS:
            start = time.process_time()
            show(
                name,
                *map(interval, self.row(corpora, name)),
                f"{time.process_time() - start:.0f} CPU seconds",
            )

    def thin(self) -> None:
        cases = {
            f"{count} pages": {size: first_pages(self.cases.corpus(size), count) for size in MEASURES}
            for count in (10, 3, 1)
        }
        cases["80 words"] = {size: self.cases.biographies(size) for size in MEASURES}
        for label, corpora in cases.items():
            for name in "paper", "default":
                show(label, name, *map(interval, self.row(corpora, name)[:3]))
        for count in 100, 3:
            lists = list(small_lists(first_pages(self.cases.corpus(323), count)))
            for name in "paper", "default":
                maps = [self.values(each, MODELS[name](each), "genre MAP").mean() for each in lists]
                show(f"20 artists, {count} pages", name, interval(np.array(maps)))

    def newcomers(self) -> None:
        """Fit, huddle and found, for copies of listed artists that have only a short or foreign text."""
        corpus, copies = self.cases.with_copies()
        rows = {artist.name: row for row, artist in enumerate(corpus.artists)}
        groups = np.array([copies.get(name, ("",))[0] for name in rows])
        for name, fit in MODELS.items():
            model, results = fit(corpus), {}
            established = nearest(corpus, model, 100, groups == "")
            for together in ["en"], ["reviews"], LANGUAGES:
                found = nearest(corpus, model, 100, np.isin(groups, ["", *together]))
                for group in together:
                    pairs = [
                        (rows[copy], rows[real])
                        for copy, (its, real) in copies.items()
                        if its == group and copy in rows
                    ]
                    results[group] = np.array(
                        [
                            [
                                np.isin(established[copy, :10], [real, *established[real]]).mean(),
                                ((groups[found[copy, :10]] == group) & (found[copy, :10] >= 0)).mean(),
                                copy in found[real],
                            ]
                            for copy, real in pairs
                        ]
                    )
            results["other languages, pooled"] = np.vstack([results[code] for code in LANGUAGES])
            for group, figures in results.items():
                show(name, group, *map(interval, figures.T))

    def namesakes(self) -> None:
        """The MAP of 120 artists that were given a namesake's pages: clean, mixed, and the share kept."""
        for name in "paper", "BM25 with LSA", "default":
            maps: list[list[float]] = [[], []]
            for seed in range(3):
                *corpora, victims = self.cases.with_namesakes(seed)
                for found, corpus in zip(maps, corpora, strict=True):
                    values = Tables(self.cases, None).values(corpus, MODELS[name](corpus), "genre MAP")
                    found += [
                        each
                        for each, artist in zip(values, corpus.artists, strict=True)
                        if artist.name in victims
                    ]
            clean, mixed = np.array(maps)
            show(name, interval(clean), interval(mixed), interval(mixed, clean))

    def steadiness(self) -> None:
        """The share of top tens that change when an artist who is not in them leaves."""
        corpus = self.cases.corpus(3000)
        everyone = np.arange(len(corpus.artists))
        for name in "paper", "BM25 with LSA", "default":
            before, changes = np.sort(nearest(corpus, MODELS[name](corpus), 10)), []
            for gone in np.random.default_rng(0).choice(everyone, 3, replace=False):
                rest = some_artists(corpus, rows := np.delete(everyone, gone))
                after = np.sort(rows[nearest(rest, MODELS[name](rest), 10)])
                changes.append((after != before[rows]).any(axis=1)[(before[rows] != gone).all(axis=1)])
            show(name, interval(np.concatenate(changes)), *(f"{each.mean():.3f}" for each in changes))

    def parts(self) -> None:
        readings = {size: fitting.read(self.cases.corpus(size), DICTIONARY) for size in MEASURES}
        for label, changes in WITHOUT.items():
            figures = []
            for size, reading in readings.items():
                model = load(fitting.fit_to(reading, replace(Settings(), **changes)))
                figures += [self.values(reading.corpus, model, each).mean() for each in MEASURES[size]]
            show(label, *(f"{figure:.3f}" for figure in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("tables", nargs="*", default="means", choices=["thin", "parts", *TARGETS])
    parser.add_argument("--keep", type=Path, help="build the workspaces here, and use them again")
    parser.add_argument("--half", choices=["tuning", "other"], help="count only these artists' queries")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables = Tables(Cases(options.shared, options.keep or Path(scratch)), options.half)
        for table in [options.tables] if isinstance(options.tables, str) else options.tables:
            print(f"\n{table}; targets: {TARGETS.get(table, 'none')}")
            getattr(tables, table)()


if __name__ == "__main__":
    main()

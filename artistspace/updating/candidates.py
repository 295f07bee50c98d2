"""Proposing musicians whom the pages name or link to, and the workspace lacks."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from artistspace.common.errors import NoAnswer
from artistspace.crawler.artists.artist import CANDIDATE, LISTED, Artist
from artistspace.crawler.artists.entry import Entry
from artistspace.crawler.artists.spellings import spelling_key
from artistspace.crawler.artists.subjects import describes_musician, split_title
from artistspace.crawler.engines.wikipedia_links import article_title, prose_links
from artistspace.crawler.settings import CrawlSettings
from artistspace.crawler.store.discovery import unwanted_names
from artistspace.crawler.store.pages import read_pages
from artistspace.crawler.store.store import Store
from artistspace.features.dictionary import Dictionary, built_in_terms
from artistspace.features.discovery.proposals import NamesOnPages
from artistspace.results import Discovery
from artistspace.state.snapshot import Snapshot

Screen = Callable[[Sequence[str]], Mapping[str, str]]
"""Takes titles of articles, likeliest first, and answers as `Engine.musicians_among` does."""

_MOST_ARTICLES = 200


def seed_weights(snapshot: Snapshot, seeds: Sequence[str | Artist], library: Sequence[Entry]) -> NDArray:
    """Per row, at most 1: by plays for a library. With no seeds, every listed artist is one."""
    snapshot.check_has_pages()
    weights = np.zeros(len(snapshot.ranked))
    rows = {spelling_key(name): row for row, each in enumerate(snapshot.ranked) for name in _names(each)}
    most = max((entry.plays or 0 for entry in library), default=0)
    for entry in library:
        if (row := rows.get(spelling_key(entry.artist.name))) is not None:
            weights[row] = math.log(2 + (entry.plays or 0)) / math.log(2 + most)
    weights[[snapshot.row(seed) for seed in seeds]] = 1
    if library and not weights.any():
        raise NoAnswer("No artist of that list has a usable page. See 'artistspace status'.")
    if not weights.any():
        weights += [artist.origin == LISTED for artist in snapshot.ranked]
    return weights if weights.any() else weights + 1


def candidates(
    snapshot: Snapshot,
    seeds: Sequence[str | Artist],
    library: Sequence[Entry],
    n: int,
    screen: Screen = lambda _titles: {},
) -> list[Discovery]:
    weights = seed_weights(snapshot, seeds, library)
    names = NamesOnPages(snapshot.corpus, weights)
    with snapshot.folder.open_store() as store:
        excluded = unwanted_names(store, store.setting("crawl", {}).get("engine", CrawlSettings().engine))
        links = _links(store, snapshot, names.weights)
    held = [*(each for each in snapshot.artists if each.origin != CANDIDATE), *(e.artist for e in library)]
    excluded += [name for artist in held for name in _names(artist)]
    taken = set(map(spelling_key, excluded))

    titles = [title for title in links if spelling_key(split_title(title)[0]) not in taken]
    verdicts = {
        title: title if verdict else ""
        for title in titles
        if (verdict := describes_musician(split_title(title)[1])) is not None
    }
    unsure = [title for title in titles if title not in verdicts]
    order = np.argsort(-names.scores([split_title(title)[0] for title in unsure]), kind="stable")
    verdicts |= screen([unsure[index] for index in order.tolist()])

    linked: dict[str, list[int]] = {}
    hints = {}
    for title, target in verdicts.items():
        name, qualifier = split_title(target)
        excluded.append(split_title(title)[0])
        if target and (key := spelling_key(name)) not in taken:
            taken.add(key)
            linked[name], hints[name] = links[title], qualifier
    terms = Dictionary.of(built_in_terms(["genres", "regions"])).form_table.forms
    excluded += [" ".join(filter(None, term)) for term in terms]
    return [
        Discovery(name, round(score, 4), [snapshot.ranked[row].name for row in rows], hints.get(name, ""))
        for name, score, rows in names.propose(n, excluded, linked)
    ]


def _names(artist: Artist) -> tuple[str, ...]:
    return artist.name, *artist.aliases


def _links(store: Store, snapshot: Snapshot, weights: NDArray) -> dict[str, list[int]]:
    """By title, the rows whose own stored Wikipedia article links to it."""
    corpus, links = snapshot.corpus, defaultdict(list)
    for row in np.argsort(-weights, kind="stable")[: min(_MOST_ARTICLES, np.count_nonzero(weights))].tolist():
        first = corpus.docs_of(row)[:1]
        name = split_title(article_title(corpus.index.urls(first)[0]))[0]
        if spelling_key(name) in map(spelling_key, _names(corpus.artists[row])):
            for page in read_pages(store, corpus.index.page_ids[first].tolist()):
                for title in prose_links(page.body.content()) if "html" in page.body.content_type else ():
                    links[title].append(row)
    return links

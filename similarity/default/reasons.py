"""Splitting a pair's score into reasons."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from artistspace.common.sparse import row_of
from artistspace.crawler.artists.artist import Artist
from artistspace.features.dictionary import Dictionary
from artistspace.indexer.tokenising.tokens import label_phrases
from artistspace.similarity.default.scoring import DefaultScorer
from artistspace.similarity.default.settings import Settings
from artistspace.similarity.model import Kind, Reason

Shares = dict[tuple[Kind, str, str], float]
"""By kind, label and the id of a third artist."""

_NEIGHBOURS_SHOWN = 3
_SHORTEST_WORD = 3  # so never a lone kana or particle
_TOGETHER: tuple[Kind, str, str] = "mention", "named together", ""


def reasons_for(
    model: DefaultScorer, row: int, other: int, artists: Sequence[Artist], dictionary: Dictionary
) -> list[Reason]:
    """Links have their exact shares of the affinity.

    The vectors' share cannot be traced exactly. Its smoothed part goes to the common neighbours, and the
    rest to the shared features, by their products.
    """
    closeness = float((1 + model.vectors[row].astype(float) @ model.vectors[other]) / 2) ** 2
    guides, weights = row_of(model.guides, row)
    links = model.links[np.append(row, guides), np.full(len(guides) + 1, other)]
    own, borrowed = closeness * float(links[0]), closeness * float(model.borrowing[0] * weights @ links[1:])
    features = _shared_features(model, row, other, artists, dictionary)
    fine_share, total = (1 - Settings().coarse_share) * bool(features), sum(features.values())
    shares: Shares = defaultdict(float, {key: fine_share * part / total for key, part in features.items()})
    shares[_TOGETHER] += own
    shares["mention", f"named beside artists like {artists[row].name}", ""] = borrowed
    common = "; ".join(artists[each].name for each in _common_guides(model, row, other)[:_NEIGHBOURS_SHOWN])
    shares["circle", f"both close to {common}" if common else "overall style", ""] = 1 - fine_share
    whole = 1 + own + borrowed
    return [Reason(kind, label, part / whole, id) for (kind, label, id), part in shares.items() if part > 0]


def _shared_features(
    model: DefaultScorer, row: int, other: int, artists: Sequence[Artist], dictionary: Dictionary
) -> Shares:
    (mine, weights), (theirs, other_weights) = row_of(model.profiles, row), row_of(model.profiles, other)
    features, here, there = np.intersect1d(mine, theirs, assume_unique=True, return_indices=True)
    terms_end, words_end, _ = model.view_ends.tolist()
    shares: Shares = defaultdict(float)
    words = {}
    for feature, part in zip(features.tolist(), (weights[here] * other_weights[there]).tolist(), strict=True):
        if feature < terms_end:
            shares["term", dictionary.terms[feature], ""] += part
        elif feature < words_end:
            word = model.words[feature - terms_end]
            if len(word) >= _SHORTEST_WORD and not model.function_words[feature - terms_end]:
                words[word] = part
        elif feature - words_end in (row, other):
            shares[_TOGETHER] += part
        else:
            shares["name", artists[feature - words_end].name, artists[feature - words_end].id] += part
    # A word of a shared term or name adds to that one's share, so that nothing is listed twice.
    keys = sorted((key for key in shares if key != _TOGETHER), key=lambda key: (shares[key], key))
    homes = {
        word: key
        for key, each in zip(keys, label_phrases([key[1] for key in keys]), strict=True)
        for word in each
    }
    for word, part in words.items():
        shares[homes.get(word, ("word", word, ""))] += part
    return shares


def _common_guides(model: DefaultScorer, row: int, other: int) -> list[int]:
    """The landmarks that are near both, the nearest first."""
    (mine, weights), (theirs, other_weights) = row_of(model.guides, row), row_of(model.guides, other)
    common, here, there = np.intersect1d(mine, theirs, assume_unique=True, return_indices=True)
    return common[np.argsort(-weights[here] * other_weights[there], kind="stable")].tolist()

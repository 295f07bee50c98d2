"""Why two artists are alike, in one sentence that a listener might say. It needs no page."""

from collections.abc import Mapping, Sequence

from artistspace.common.wording import plural
from artistspace.crawler.artists.artist import Artist
from artistspace.indexer.tokenising.tokens import label_phrases
from artistspace.similarity.model import Reason
from artistspace.similarity.relations import Relations
from artistspace.similarity.sound_words import adjectives, styles, usual_name

_TERMS_COMPARED = 5
_LEAST_SHARE = 0.3  # of the best term's value
_MINOR = 0.4  # of the weight of an artist's first style
_RELATIONS = {
    "member": "{other} is or was a member of {artist}",
    "group": "{artist} is or was a member of {other}",
    "side project": "{other} is a side project of {artist}",
    "main act": "{artist} is a side project of {other}",
}


def summarise_pair(
    relations: Relations, artists: Sequence[Artist], row: int, other: int, reasons: Sequence[Reason]
) -> str:
    """What pages say outright of the two, or failing that, the words among the model's `reasons`."""
    clauses = []
    if relation := relations.relation(row, other):
        clauses.append(_RELATIONS[relation].format(artist=artists[row].name, other=artists[other].name))
    described = _shared(*(_main_terms(relations.described_as(each)) for each in (row, other)))
    for wording, fitting in ("both play", styles()), ("both are called", adjectives()):
        if terms := _best({term: value for term, value in described.items() if term.lower() in fitting}):
            clauses.append(f"{wording} {terms}")
            break
    if len(clauses) < 2 and (pages := len(relations.pages_naming_both(row, other))):
        clauses.append(f"{plural(pages, 'page')} {'names' if pages == 1 else 'name'} them together")
    shared = {reason.label: reason.share for reason in reasons if reason.kind in ("term", "word", "name")}
    if not clauses and shared:
        clauses.append(f"pages on both speak of {_best(shared)}")
    sentence = ", and ".join(clauses) or "their pages have little in common"
    return f"{sentence if relation else sentence[0].upper() + sentence[1:]}."


def _shared(mine: Mapping[str, float], theirs: Mapping[str, float]) -> dict[str, float]:
    return {term: weight * theirs[term] for term, weight in mine.items() if term in theirs}


def _main_terms(weights: Mapping[str, float]) -> dict[str, float]:
    """Without the styles that are minor for the artist."""
    highest = max(
        (weight for term, weight in weights.items() if usual_name(term).lower() in styles()), default=0
    )
    ascending = sorted(weights, key=weights.__getitem__)
    return {usual_name(term): weights[term] for term in ascending if weights[term] >= _MINOR * highest}


def _best(values: Mapping[str, float]) -> str:
    """The best two terms, or one. No "rock" goes beside "hard rock", and no "rap" beside "hip hop"."""
    terms = sorted(values, key=lambda term: (-values[term], term))[:_TERMS_COMPARED]
    terms = [term for term in terms if values[term] >= _LEAST_SHARE * values[terms[0]]]
    meanings = [set(each) - {"music"} for each in label_phrases([usual_name(term) for term in terms])]
    kept = [
        term
        for at, (term, words) in enumerate(zip(terms, meanings, strict=True))
        if words not in meanings[:at] and not any(words < each for each in meanings)
    ]
    return " and ".join(kept[:2])

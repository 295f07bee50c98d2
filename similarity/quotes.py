"""Sentences on the music of an artist or a pair, exactly as a page has them. Doubtful ones are left out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial

from artistspace.crawler.artists.spellings import spelling_key, title_key
from artistspace.features.corpus import Corpus
from artistspace.indexer.tokenising.tokens import Phrase, phrases, spans
from artistspace.similarity import quote_rules as rules
from artistspace.similarity.records import Quote as Quote
from artistspace.similarity.sentences import Name, Range, Sentence, opening_sentences, sentences_naming
from artistspace.similarity.sound_words import sound_words

_LONGEST_TERM = 4  # words
_PAIRS_PAGES, _ARTISTS_PAGES = 3, 6  # read at most; the next 25 add a quotation for 2% of neighbours
_GOOD_ENOUGH = 3  # the score of a sentence that has a genre and says what the artist is
_DEFINITION = re.compile(r"\b(?:is|was|are|were) +an? (?!(?:\S+ ){0,3}(?:album|song|single|EP|film)\b)")
_LIFE_DATES = re.compile(r"\bborn\b|\d{4}\s?[-–—][^)]*\d{4}")

_Rated = tuple[float, Sentence, Callable[[], list[Range]]]
"""A score, its sentence, and what works out the highlights."""


class Quoter:
    """Finds the quotations of one answer, and gives none twice."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._texts: dict[int, str] = {}
        self._given: set[str] = set()

    def on_pair(self, row: int, other: int, docs: Sequence[int]) -> Quote | None:
        """A sentence that opens with one of the two and says what ties its music to the other's."""
        mine, theirs = (Name(self.corpus.artists[each]) for each in (row, other))
        found, docs = [], docs[:_PAIRS_PAGES]
        self._read(docs)
        for sentence in self._sentences(theirs, docs, mine.is_near):
            first, second = sorted([list(name.ranges(sentence.text)) for name in (mine, theirs)])
            if not first or first[0][1] > second[0][0]:
                continue
            if rules.ties_together(rules.masked(sentence.text, first + second), first[0], second[0]):
                distance = second[0][0] - first[0][1]
                found.append((-distance - len(sentence.text) / 4, sentence, (first + second).copy))
        return self._best(other, found)

    def on_artist(self, row: int, docs: Sequence[int], terms: Mapping[Phrase, float]) -> Quote | None:
        """A sentence that opens with the artist and describes its music by some of the weighted `terms`.

        It tries the best page's opening, then that page, then others, until one is good enough.
        """
        found: list[_Rated] = []
        for some, only_opening in (docs[:1], True), (docs[:1], False), (docs[1:_ARTISTS_PAGES], False):
            found += self._rated(self._about(row, some, only_opening), terms)
            if any(score >= _GOOD_ENOUGH and self._is_new(sentence) for score, sentence, _ in found):
                break
        return self._best(row, found)

    def _rated(self, about: Iterable[tuple[Sentence, str]], terms: Mapping[Phrase, float]) -> list[_Rated]:
        candidates = [(sentence, rules.without_titles(text)) for sentence, text in about]
        if not candidates:
            return []
        found: list[_Rated] = []
        heaviest = max(terms.values(), default=1)
        for (sentence, text), words in zip(
            candidates, phrases([text for _, text in candidates]), strict=True
        ):
            present = _terms_in(words, terms)
            wanted = {term: at for term, at in present.items() if _weight(term, terms)}
            worth = _worth(present)
            is_descriptive = rules.describes(text)
            if wanted and worth >= (1 if is_descriptive else 2):
                weight = sum(_weight(term, terms) for term in wanted) / heaviest
                score = (
                    min(worth, 3)
                    + 2 * min(weight, 2)
                    + is_descriptive
                    + (sentence.start == 0)
                    - len(text) / 100
                )
                found.append((score, sentence, partial(_term_ranges, text, wanted)))
        return found

    def _about(self, row: int, docs: Sequence[int], only_opening: bool) -> Iterable[tuple[Sentence, str]]:
        """The sentences whose subject is the artist, each also with the name blanked."""
        artist = self.corpus.artists[row]
        full_name, surname = Name(artist), artist.name.split()[-1]
        key = spelling_key(artist.name)
        self._read(docs)
        for doc, title in zip(docs, self.corpus.index.titles(docs), strict=True):
            name = full_name
            opening = opening_sentences(doc, self._texts[doc]) if title_key(title) == key else []
            # An article may open with a fuller name, and a person's goes on with the surname.
            if (
                opening
                and _DEFINITION.search(opening[0].text)
                and spelling_key(surname) in spelling_key(opening[0].text)
            ):
                name = Name(artist, surname) if _LIFE_DATES.search(opening[0].text) else name
                first, *second = (rules.masked(each.text, name.ranges(each.text)) for each in opening)
                yield opening[0], first
                if second and rules.continues_subject(second[0]):
                    both = opening[0]._replace(text=self._texts[doc][opening[0].start : opening[1].end])
                    yield both, rules.masked(both.text, name.ranges(both.text))
            for sentence in self._sentences(name, [] if only_opening else [doc], rules.may_be_subject):
                named = list(name.ranges(sentence.text))
                text = rules.masked(sentence.text, named)
                if named and rules.is_about(text, named[0]):
                    yield sentence, text

    def _read(self, docs: Sequence[int]) -> None:
        unread = sorted(set(docs) - self._texts.keys())
        self._texts.update(zip(unread, self.corpus.index.texts(unread), strict=True))

    def _sentences(
        self, name: Name, docs: Iterable[int], is_wanted: Callable[[str, int], bool]
    ) -> Iterable[Sentence]:
        for doc in docs:
            yield from sentences_naming(name, doc, self._texts[doc], is_wanted)

    def _is_new(self, sentence: Sentence) -> bool:
        return not any(sentence.text in old or old in sentence.text for old in self._given)

    def _best(self, row: int, found: Sequence[_Rated]) -> Quote | None:
        found = [each for each in found if self._is_new(each[1])]
        if not found:
            return None
        _, sentence, marks = max(found, key=lambda each: each[0])
        self._given.add(sentence.text)
        index = self.corpus.index
        url, title = index.urls([sentence.doc])[0], index.titles([sentence.doc])[0]
        return Quote(self.corpus.artists[row].name, sentence.text, url, title, tuple(sorted(marks())))


def _term_ranges(text: str, positions: Mapping[Phrase, int]) -> list[Range]:
    characters = spans(text).tolist()
    return [(characters[at][0], characters[at + len(term) - 1][1]) for term, at in positions.items()]


def _worth(terms: Iterable[Phrase]) -> float:
    """1 for a genre, and half for any other word. Instruments give 1 at most, or a line-up would win."""
    groups = Counter(sound_words().get(term) for term in terms)
    return groups["genres"] + (groups["moods"] + groups[None] + min(groups["instruments"], 2)) / 2


def _weight(term: Phrase, terms: Mapping[Phrase, float]) -> float:
    """A word such as "rock" also counts inside "rock band"."""
    return terms.get(term) or max((terms.get((word,), 0) for word in term), default=0)


def _terms_in(words: Phrase, terms: Mapping[Phrase, float]) -> dict[Phrase, int]:
    """The position of each of `terms` and each word for a sound. Of two that overlap, the longer is taken."""
    found: dict[Phrase, int] = {}
    openers, done = {term[0] for term in terms if term}, 0
    for at, word in enumerate(words):
        if at >= done and (word in openers or word in _sound_openers()):
            stretches = (words[at : at + length] for length in range(_LONGEST_TERM, 0, -1))
            if term := next((each for each in stretches if each in terms or each in sound_words()), ()):
                found.setdefault(term, at)
                done = at + len(term)
    return found


@cache
def _sound_openers() -> set[str | None]:
    return {term[0] for term in sound_words() if term}

"""The sentences of a page that name an artist, and whether one can be understood on its own."""

import re
import string
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from artistspace.crawler.artists.artist import Artist

Range = tuple[int, int]

_LONGEST, _LONGEST_OPENING, _LOOK_AHEAD = 320, 400, 20  # characters
_FEWEST_WORDS = 6
_MOST_ON_A_PAGE = 40
_IN_WORD = frozenset(string.ascii_letters + string.digits)
# It begins with one set of characters, which lets the search skip ahead quickly.
_END = re.compile(
    r"""[.!?。！？\n](?:(?<=[。！？\n])|[.!?]*["”’)]*(?=\s+["“(\[]?[^\W_a-z]|\s*$|"""
    r"""(?<=[a-z\d)"”]\.)[A-Z][a-z]*\b[ ,]))"""
)
_ABBREVIATION = re.compile(
    r"(?<!&)\b(?:[A-Z]|Dr|Mrs?|Ms|Jr|Sr|St|Mt|No|Vol|vs|feat|ft|Inc|Co|Bros|k\.a|[ei]\.[ge])$"
)
_MARKUP = re.compile(r"Category:|==|[_|{}<>\[\]]|https?:|\*\*")
_CAPITALISED_NEXT = re.compile(r"(?:[ -]| (?:&|and the|and His|of) )[A-Z\d]")
_CAPITALISED_WORD = re.compile(r"[A-Z][\w']*")


class Sentence(NamedTuple):
    doc: int
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Name:
    """Finds an artist's name or alias where it is no part of a longer name, and no title in quotes."""

    def __init__(self, artist: Artist, *others: str) -> None:
        self._pattern = _pattern_of(artist.name, *artist.aliases, *others)

    def is_near(self, text: str, at: int) -> bool:
        """Whether the name may be in the sentence around that character."""
        return bool(self._pattern.search(text, max(at - _LONGEST, 0), at + _LONGEST))

    def ranges(self, text: str) -> Iterator[Range]:
        for match in self._pattern.finditer(text):
            start, end = match.span()
            before, after = text[max(start - 40, 0) : start].removesuffix("The "), text[end : end + 1]
            last = before[-1:]
            is_in_word = match[0].isascii() and (last in _IN_WORD or after in _IN_WORD)
            is_quoted = last in ('"', "“") and after in ('"', "”")
            if not (is_in_word or is_quoted or _CAPITALISED_NEXT.match(text, end) or _ends_in_name(before)):
                yield start, end


@lru_cache(1024)
def _pattern_of(*names: str) -> re.Pattern[str]:
    forms = {re.sub(r"^the (?=\S)", "", name, flags=re.IGNORECASE) for name in names}
    return re.compile("|".join(_as_written(form) for form in sorted(forms, key=lambda f: (-len(f), f))))


def _ends_in_name(text: str) -> bool:
    """Whether a capitalised word that opens no sentence, and then a space, end the text."""
    rest, _, word = text[:-1].rpartition(" ")
    return text[-1:] == " " and bool(_CAPITALISED_WORD.fullmatch(word) and rest[-1:].strip().strip(".!?"))


def _as_written(name: str) -> str:
    """A pattern for the name as a page may write it. The case of its small words is free."""
    pattern = re.sub("['’]", "['’]", re.escape(name))
    pattern = re.sub(r"(?<= )(?:\\&|[Aa]nd)(?=\\ )", "(?:&|[Aa]nd)", pattern)
    if " " in name and name in (name.lower(), name.upper()):
        return f"(?i:{pattern})"
    return re.sub(r"(?i)(?<= )(?:with|the|of|in|at|on|to|for|a)(?=\\ )", r"(?i:\g<0>)", pattern)


def sentences_naming(
    name: Name, doc: int, text: str, is_wanted: Callable[[str, int], bool] = lambda _text, _at: True
) -> Iterator[Sentence]:
    """Each whole sentence of ordinary length with the name in it, at a character that `is_wanted`."""
    done = 0
    for start, end in islice(name.ranges(text), _MOST_ON_A_PAGE):
        if start >= done and is_wanted(text, start) and (sentence := _sentence_around(doc, text, start, end)):
            done = sentence.end
            yield sentence


def opening_sentences(doc: int, text: str) -> list[Sentence]:
    """The first sentence and, if both are short enough, the second of the same paragraph."""
    ends = [end for end in _sentence_ends(text, 0, _LONGEST_OPENING) if end <= _LONGEST_OPENING][:2]
    found = [_sentence(doc, text, start, end) for start, end in pairwise([0, *ends])]
    # The first may spell out the name's sound in square brackets.
    return list(
        takewhile(
            lambda each: _is_prose(re.sub(r"\[[^]]*]", "", each.text)) and "\n" not in text[: each.end], found
        )
    )


def _sentence_around(doc: int, text: str, start: int, end: int) -> Sentence | None:
    left = max(start - _LONGEST, 0)
    ends = _sentence_ends(text, left, end + _LONGEST)
    first, last = [left, *ends][bisect_right(ends, start)], [*ends, len(text)][bisect_left(ends, end)]
    if last - first > _LONGEST:
        return None
    sentence = _sentence(doc, text, first, last)
    return sentence if _is_prose(sentence.text) else None


def _sentence_ends(text: str, start: int, end: int) -> list[int]:
    matches = _END.finditer(text, start, end + _LOOK_AHEAD)
    return [
        match.end() - (match[0] == "\n")
        for match in matches
        if match[0] != "." or not _ABBREVIATION.search(text[max(match.start() - 6, 0) : match.start()])
    ]


def _sentence(doc: int, text: str, start: int, end: int) -> Sentence:
    stripped = text[start:end].strip()
    return Sentence(doc, text.index(stripped, start), stripped)


def _is_prose(text: str) -> bool:
    """No heading, list item or markup, and no part of a longer quotation."""
    is_closed = (
        text.count('"') % 2 == 0 and text.count("“") == text.count("”") and text.count("(") == text.count(")")
    )
    is_long = len(text.split()) >= _FEWEST_WORDS or text.endswith("。")
    return (
        is_closed and is_long and text.rstrip('"”’)').endswith(tuple(".!。！")) and not _MARKUP.search(text)
    )

"""A collection of any size, about invented artists that differ from each other.

Each artist blends four of the corpus's, in random shares: three of one genre, and any fourth. Its three
pages are passages drawn at random from their own pages. Their names become its name, and the other
musicians in a passage become invented ones too, mostly of the same cohort of 3,000. Each cohort spells rare
words its own way, so the vocabulary keeps growing.
"""

import csv
import gzip
import random
import re
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import orjson

PAGES_AN_ARTIST = 3
_PAGES_A_FILE = 20_000
_PASSAGE = re.compile(r".{300,}?[.!?](?=\s|$)", re.DOTALL)
_CAPITALISED = re.compile(r"((?:[Tt]he )?[A-Z][\w'&-]*(?: [A-Z][\w'&-]*)*)")
_WORD = re.compile(r"[A-Za-z]{5,}")
_RARE = 4  # occurrences in the passages
_SAME_COHORT = 0.7
_SYLLABLES = ["".join(each) for each in product("bdfgklmnprstvz", "aeiou")]

Passage = tuple[str, list[int]]
"""A format string, and the corpus's artist that each of its fields names."""


def _invented_word(number: int) -> str:
    size = len(_SYLLABLES)
    number = number * 7_654_321 % size**4
    return "".join(_SYLLABLES[number // size**power % size] for power in range(4))


def _passages(pages: list[dict[str, str]], names: list[str]) -> dict[int, list[Passage]]:
    """Per artist of the corpus, the passages of the pages that have its name in their title."""
    numbers = {name.lower(): number for number, name in enumerate(names)}
    texts = defaultdict(list)
    for page in pages:
        if named := [numbers[x] for x in map(str.lower, _CAPITALISED.findall(page["title"])) if x in numbers]:
            texts[named[0]].append(page["text"].replace("{", "(").replace("}", ")"))
    counts = Counter(word for own in texts.values() for text in own for word in _WORD.findall(text))

    def passage(text: str) -> Passage:
        parts, named = _CAPITALISED.split(text), []
        for at in range(1, len(parts), 2):
            if parts[at].lower() in numbers:
                named.append(numbers[parts[at].lower()])
                parts[at] = "{}"
        return _WORD.sub(lambda word: word[0] + "\0" * (counts[word[0]] < _RARE), "".join(parts)), named

    found = {
        number: [passage(x) for text in own for x in _PASSAGE.findall(text)] for number, own in texts.items()
    }
    return {number: own for number, own in found.items() if own}


def write_collection(corpus: Path, folder: Path, size: int) -> tuple[Path, list[Path]]:
    """Return the list of `size` artists and the files of their pages, which have the corpus's mean length."""
    with (corpus / "artists-3000.csv").open(encoding="utf-8") as file:
        real = [(row["artist"], row["genre"]) for row in csv.DictReader(file)]
    files = sorted(corpus.glob("pages-*.gz"))
    pages = [orjson.loads(line) for path in files for line in gzip.decompress(path.read_bytes()).splitlines()]
    lengths, passages = [len(page["text"]) for page in pages], _passages(pages, [name for name, _ in real])
    of_genre, described = defaultdict(list), list(passages)
    for number in described:
        of_genre[real[number][1]].append(number)
    cohort_size, rng = len(real), random.Random(0)
    names = [
        f"{rng.choice(real)[0].split()[0].title() if n % 4 else ''} {_invented_word(n).title()}".strip()
        for n in range(size)
    ]

    def pages_of(artist: int) -> list[bytes]:
        cohort, first = divmod(artist, cohort_size)
        name, genre = names[artist], real[first][1]
        parents = [first if first in passages else rng.choice(of_genre[genre])]
        parents += *rng.choices(of_genre[genre], k=2), rng.choice(described)
        shares = rng.random(), rng.random(), rng.random(), rng.random() / 2

        def named(number: int, parent: int) -> str:
            other = cohort if rng.random() < _SAME_COHORT else int(rng.random() ** 2 * size / cohort_size)
            return name if number == parent else names[(other * cohort_size + number) % size]

        lines = []
        for page in range(PAGES_AN_ARTIST):
            parts, left = (
                [f"{name} has made an album." if page else f"{name} is a band."],
                rng.choice(lengths),
            )
            while left > 200:  # half a passage, so that the mean length holds
                (parent,) = rng.choices(parents, shares)
                text, numbers = rng.choice(passages[parent])
                parts.append(text.format(*[named(number, parent) for number in numbers]))
                left -= len(parts[-1])
            text = "".join(parts).replace("\0", _SYLLABLES[cohort % len(_SYLLABLES)])
            title = f"{name}: Review {page}" if page else name
            lines.append(
                orjson.dumps({"url": f"https://example.org/{artist}/{page}", "title": title, "text": text})
            )
        return lines

    folder.mkdir(parents=True, exist_ok=True)
    paths, step = [], _PAGES_A_FILE // PAGES_AN_ARTIST
    for start in range(0, size, step):
        paths.append(folder / f"pages-{len(paths):03}.jsonl")
        with paths[-1].open("wb") as file:
            for artist in range(start, min(start + step, size)):
                file.writelines(line + b"\n" for line in pages_of(artist))
    with (folder / "artists.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((name, real[number % cohort_size][1]) for number, name in enumerate(names))
        csv.writer(file).writerows([("artist", "genre"), *rows])
    return folder / "artists.csv", paths

"""The terms to count: the built-in dictionary, or a user's."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from artistspace.common.errors import InputError
from artistspace.common.files import PathLike
from artistspace.common.progress import Notify, ignore
from artistspace.common.tables.read import read_lines
from artistspace.features.term_forms import (
    FormRules,
    built_in_digest,
    built_in_rules,
    is_rule,
    parse_rules,
    term_of,
)
from artistspace.indexer.tokenising.tokens import Phrase, phrases

GROUPS = ("genres", "instruments", "moods", "regions", "production")
_EXAMPLES_SHOWN = 3


@dataclass
class FormTable:
    """`FormRules` as phrases and columns. A language is a number, or -1 for a rule that holds in any text."""

    forms: list[Phrase]
    columns: list[int]
    languages: list[int]
    exceptions: list[Phrase] = field(default_factory=list)
    exception_columns: list[int] = field(default_factory=list)
    exception_languages: list[int] = field(default_factory=list)
    function_words: list[Phrase] = field(default_factory=list)
    function_word_languages: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Dictionary:
    """`terms` are as typed, and `phrases` are what the tokeniser makes of them.

    `rules` are the user's lines that give forms. They add to the built-in forms of any term that has some.
    With None, as for terms drawn from the pages, a term has no other form.
    """

    terms: Sequence[str]
    phrases: Sequence[Phrase]
    rules: Sequence[str] | None = None

    @classmethod
    def of(cls, terms: Iterable[str], notify: Notify = ignore) -> "Dictionary":
        """Keep the first of the terms that read alike, and none that has no word."""
        lines = [term.strip() for term in terms]
        rules = list(filter(is_rule, lines))
        parse_rules(rules)  # so that a mistake is reported now, and not in the middle of a fit
        typed = [term for term in map(term_of, lines) if term is not None]
        has_rule = set(map(term_of, rules))
        first_spelling: dict[Phrase, str] = {}
        left_out = []
        for term, phrase in zip(typed, phrases(typed), strict=True):
            if not phrase:
                left_out.append(f"'{term}' has no word")
            elif phrase not in first_spelling:
                first_spelling[phrase] = term
            elif term not in has_rule:
                left_out.append(f"'{term}' is the same as '{first_spelling[phrase]}'")
        if not first_spelling:
            raise InputError("The dictionary has no terms. Write one term a line.")
        if left_out:
            examples = "; ".join(left_out[:_EXAMPLES_SHOWN])
            notify(f"Left out {len(left_out):,} of the dictionary's terms: {examples}.")
        return cls(list(first_spelling.values()), list(first_spelling), rules)

    @cached_property
    def digest(self) -> str:
        forms = [] if self.rules is None else [*self.rules, built_in_digest()]
        return hashlib.sha256(json.dumps([*self.terms, *forms]).encode()).hexdigest()[:16]

    @cached_property
    def form_table(self) -> FormTable:
        table = FormTable(list(self.phrases), list(range(len(self.phrases))), [-1] * len(self.phrases))
        if self.rules is None:
            return table
        columns = dict(zip(table.forms, table.columns, strict=True))
        forms = dict.fromkeys(columns.items(), -1)
        languages: list[FormRules] = [*built_in_rules().values(), parse_rules(self.rules)]
        for number, rules in enumerate(languages):
            language = number if rules.function_words else -1
            for form in _with_columns(rules.forms, columns):
                forms[form] = min(language, forms.get(form, language))
            for phrase, column in _with_columns(rules.exceptions, columns):
                table.exceptions.append(phrase)
                table.exception_columns.append(column)
                table.exception_languages.append(language)
            table.function_words += phrases(rules.function_words)
            table.function_word_languages += [number] * len(rules.function_words)
        table.forms, table.columns = [phrase for phrase, _ in forms], [column for _, column in forms]
        table.languages = list(forms.values())
        return table


def _with_columns(pairs: Sequence[tuple[str, str]], columns: dict[Phrase, int]) -> list[tuple[Phrase, int]]:
    """The phrase and column of each pair of a term and a text, if the term has a column."""
    terms = list({term for term, _ in pairs})
    known = {term: columns[each] for term, each in zip(terms, phrases(terms), strict=True) if each in columns}
    pairs = [pair for pair in pairs if pair[0] in known]
    texts = phrases([text for _, text in pairs])
    return [(phrase, known[term]) for (term, _), phrase in zip(pairs, texts, strict=True) if phrase]


def _is_term(line: str) -> bool:
    return bool(line) and not line.startswith("#")


def read_terms(path: PathLike, notify: Notify = ignore) -> list[str]:
    terms = [line for _number, line in read_lines(path, ["term"], notify) if _is_term(line)]
    if not terms:
        raise InputError.at(path, None, "the dictionary has no terms. Write one term a line.")
    return terms


def built_in_terms(groups: Iterable[str] = GROUPS) -> list[str]:
    files = (Path(__file__).with_name("dictionaries") / f"{group}.txt" for group in groups)
    return [line for file in files for line in file.read_text("utf-8").splitlines() if _is_term(line)]


def built_in_dictionary() -> Dictionary:
    return Dictionary.of(built_in_terms())


def terms_in(description: Phrase, dictionary: Dictionary) -> list[int]:
    """The columns of the terms whose own phrase is in the description."""
    lengths = set(map(len, dictionary.phrases))
    stretches = {
        description[start : start + length] for start in range(len(description)) for length in lengths
    }
    return [column for column, phrase in enumerate(dictionary.phrases) if phrase in stretches]

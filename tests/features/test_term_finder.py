import pytest
from indexes import Library

from artistspace import InputError
from artistspace.features.dictionary import Dictionary, built_in_dictionary, built_in_terms, read_terms
from artistspace.features.term_finder import TermFinder
from artistspace.features.term_forms import built_in_rules
from artistspace.indexer.tokenising.tokens import phrases, tokenise

TEXTS = {
    "ジャズギタリストのバロック作品ですか": ["baroque", "guitarist", "jazz"],
    "美国摇滚乐队的鼓手": ["American", "drummer", "rock", "rock band", "rock music"],
    "Он был гитаристом шведской джазовой группы": ["Swedish", "guitarist", "jazz"],
    "Die Jazzgitarristin und der Schlagersänger": ["guitarist", "jazz", "schlager", "singer"],
    "El nuevo disco de la banda del rapero cubano": ["Cuban", "rapper"],
    "La reina de la música disco": ["disco"],
    "A cantora brasileira toca violão": ["Brazilian", "acoustic guitar", "singer"],
    "Il cantautore e la sua chitarra": ["cantautore", "guitar", "singer-songwriter"],
    "Une chanson de la rappeuse belge, seul au monde": ["Belgian", "rapper"],
    "힙합 래퍼": ["hip hop", "rapper"],
    "A disco hit. " + "They sang it at the Fiesta in May with Dulce and her friends. " * 3: ["disco"],
}


@pytest.fixture(scope="module")
def built_in():
    dictionary = built_in_dictionary()
    return dictionary, TermFinder(dictionary)


def terms_of(text, dictionary, finder=None):
    found = (finder or TermFinder(dictionary)).find_in(tokenise([text]))
    return sorted(dictionary.terms[column] for column in found.columns)


@pytest.mark.parametrize("text", TEXTS)
def test_a_text_in_another_language_has_the_english_terms(built_in, text):
    assert terms_of(text, *built_in) == TEXTS[text]


def test_the_index_gives_what_new_texts_do(built_in, tmp_path):
    dictionary, finder = built_in
    (segment,) = Library(tmp_path).put(list(TEXTS)).indexed().segments
    found = finder.find(segment)
    by_page = [
        sorted(dictionary.terms[at] for at in found.columns[found.docs == n]) for n in range(len(TEXTS))
    ]
    assert by_page == list(TEXTS.values())


def test_every_language_gives_hundreds_of_built_in_terms_forms_that_are_words():
    languages = built_in_rules()
    assert set(languages) >= {"ja", "zh", "ko", "ru", "es", "pt", "it", "fr", "de"}
    function_words = set(phrases([word for rules in languages.values() for word in rules.function_words]))
    for rules in languages.values():
        assert {term for term, _ in rules.forms + rules.exceptions} <= set(built_in_terms())
        assert len({term for term, _ in rules.forms}) >= 200
        forms = set(phrases([text for _, text in rules.forms]))
        assert not forms & {(), *function_words, *((chr(kana),) for kana in range(0x3041, 0x3100))}


def test_the_terms_own_phrases_come_first(built_in):
    dictionary, _ = built_in
    forms, columns = dictionary.form_table.forms, dictionary.form_table.columns
    size = len(dictionary.terms)
    assert forms[:size] == dictionary.phrases
    assert columns[:size] == list(range(size))


def test_a_users_file_gives_forms_and_keeps_the_built_in_ones(tmp_path):
    lines = ["jazz", "{n} = (|n|ssa)", "humppa = humppa{n}\xa0/ хумпп(а|ы)", "rock", "rock != rock salt"]
    (tmp_path / "terms.txt").write_text("\n".join(lines), "utf-8")
    dictionary = Dictionary.of(read_terms(tmp_path / "terms.txt"))
    assert dictionary.terms == ["jazz", "humppa", "rock"]
    assert terms_of("humppassa, хумппы, джаза, rock salt", dictionary) == ["humppa", "humppa", "jazz"]
    assert dictionary.digest != Dictionary.of(dictionary.terms).digest


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a = b{c}", "no earlier line defines"),
        ("a = (b|c", "outside a pair"),
        ("a = " + "(b|c)" * 40, "5,000"),
    ],
)
def test_a_faulty_rule_is_refused_by_name(line, message):
    with pytest.raises(InputError, match=message):
        Dictionary.of([line])

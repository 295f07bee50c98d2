import numpy as np
import pytest
from scenes import DICTIONARY, SCENES, add, model_of, rows_of, world

from artistspace.features.mentions.find import find_mentions
from artistspace.similarity.explain import Explainer, telling_terms
from artistspace.similarity.relations import Relations

INFLUENCE = "Ada Lark was influenced by Fay Wong."
VARIANTS = ["paper", *(f"sum.none.TF_B.vd.IDF_B.{measure}" for measure in ("INNER_ALT", "JEFF", "EUCL"))]


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    pages = world() | {"Scrap": ["rock guitar"], "!!!": ["!!! play a techno that Unit Four loves."]}
    pages["Ada Lark"][1] += f" {INFLUENCE} That was all."
    return add(tmp_path_factory.mktemp("world"), pages)


def explained(snapshot, name, first, second, limit=1000):
    rows, relations = (
        rows_of(snapshot),
        Relations.of(snapshot.corpus, find_mentions(snapshot.corpus).mentions),
    )
    explainer = Explainer(model_of(snapshot, name), relations, snapshot.ranked, DICTIONARY, snapshot.corpus)
    return explainer.explain(rows[first], rows[second], limit)


@pytest.mark.parametrize("name", ["default", *VARIANTS])
def test_reasons_sum_to_the_whole_and_are_the_scene_s_terms(snapshot, name):
    reasons = explained(snapshot, name, "Ada Lark", "Ben Osei").reasons
    shares = [reason.share for reason in reasons]
    assert sum(shares) == pytest.approx(1)
    assert shares == sorted(shares, reverse=True)
    assert {reason.label for reason in reasons if reason.kind == "term"} == set(SCENES["jazz"][1])
    assert len({reason.label.lower() for reason in reasons}) == len(reasons)


@pytest.mark.parametrize("measure", ["INNER", "INNER_ALT", "JEFF"])
def test_a_variant_s_shares_by_hand(tmp_path, measure):
    snapshot = add(tmp_path, {"A": ["jazz jazz jazz swing"], "B": ["jazz swing swing doom"]})
    reasons = explained(snapshot, f"sum.none.TF_B.vd.IDF_A.{measure}", "A", "B").reasons
    jazz, swing = 0.75 * np.log(4 / 3) + 0.25 * np.log(4), 0.25 * np.log(3) + 0.5 * np.log(1.5)
    expected = {"INNER": 3 / 5, "INNER_ALT": 1 / 3, "JEFF": jazz / (jazz + swing)}[measure]
    assert {each.label: each.share for each in reasons} == pytest.approx(
        {"jazz": expected, "swing": 1 - expected}
    )


def test_a_short_list_of_reasons_keeps_room_for_terms(snapshot):
    kinds = [
        reason.kind for reason in explained(snapshot, "default", "Ada Lark", "Fay Wong", limit=4).reasons
    ]
    assert sorted(kinds) == ["circle", "mention", "term", "term"]


def test_the_sentence_that_links_two_artists_is_quoted_with_its_url(snapshot):
    explanation = explained(snapshot, "default", "Ada Lark", "Fay Wong")
    quote = explanation.quotes[0]
    assert INFLUENCE in quote.text
    assert quote.text[slice(*quote.highlights[-1])] == "Fay Wong"
    assert quote.url == snapshot.index.urls(snapshot.corpus.docs_of(0))[1]
    assert explanation.pages


@pytest.mark.parametrize("name", ["default", "paper"])
def test_every_quote_stands_on_the_page_it_cites(snapshot, name):
    index = snapshot.index
    texts = {url: index.text(doc) for doc, url in enumerate(index.urls(range(index.size)))}
    for pair in ("Ben Osei", "Ada Lark"), ("Unit Four", "Mono Lake"), ("Unit Four", "!!!"):
        quotes = explained(snapshot, name, *pair).quotes
        assert quotes, pair
        assert all(quote.text in texts[quote.url] and quote.highlights for quote in quotes)


def test_nothing_shared_gives_a_variant_no_reason(snapshot):
    explanation = explained(snapshot, "paper", "Ada Lark", "Unit Four")
    assert explanation.reasons == explanation.pages == ()
    assert explanation.why == "Their pages have little in common."


@pytest.mark.parametrize("name", ["default", "paper"])
def test_only_thin_artists_are_marked(snapshot, name):
    marks = model_of(snapshot, name).little_evidence
    assert [artist for artist, row in rows_of(snapshot).items() if marks[row]] == ["Scrap", "!!!"]


@pytest.mark.parametrize("name", ["default", "paper"])
def test_telling_terms_are_the_heaviest(snapshot, name):
    model = model_of(snapshot, name)
    terms = telling_terms(model, DICTIONARY, 0, limit=3)
    assert {each.term for each in terms} < set(SCENES["jazz"][1])
    assert [each.weight for each in terms] == sorted(model.term_weights()[[0]].data, reverse=True)[:3]

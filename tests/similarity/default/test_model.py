import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import DICTIONARY, ENGLISH, GERMAN, SCENE_OF, add, page_on, rows_of, world

from artistspace.features.dictionary import Dictionary
from artistspace.similarity.default import fitting
from artistspace.similarity.default.model import load
from artistspace.similarity.default.settings import Settings
from artistspace.similarity.neighbours import all_nearest
from artistspace.state.cache import Cache


def fit(snapshot, **changes):
    return load(fitting.fit_to(fitting.read(snapshot.corpus, DICTIONARY), Settings(**changes)))


def nearest_names(snapshot, model, k):
    names = list(rows_of(snapshot))
    found = all_nearest(model, snapshot.ties, k).indices
    return {
        name: [names[place] for place in places if place >= 0]
        for name, places in zip(names, found, strict=True)
    }


def scores_by_name(snapshot, model):
    rows = np.array([row for _, row in sorted(rows_of(snapshot).items())])
    return model.scores(rows)[:, rows]


def assert_grouped_by_scene(snapshot, model):
    for name, found in nearest_names(snapshot, model, 5).items():
        if name in SCENE_OF:
            assert {SCENE_OF.get(other) for other in found} == {SCENE_OF[name]}, name


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    return add(tmp_path_factory.mktemp("world"), world())


@pytest.fixture(scope="module")
def model(snapshot):
    return fit(snapshot)


def test_scenes_come_out_together(snapshot, model):
    assert_grouped_by_scene(snapshot, model)


def test_scores_are_bounded_and_a_row_does_not_depend_on_the_others(model):
    everyone = model.scores(np.arange(18))
    assert ((everyone >= 0) & (everyone <= 1)).all()
    assert (everyone.argmax(axis=1) == np.arange(18)).all()
    assert np.array_equal(everyone, np.vstack([model.scores(np.array([row])) for row in range(18)]))


def test_it_comes_back_from_the_cache_unchanged(tmp_path, model):
    Cache(tmp_path, "state").get("model", model.arrays)
    loaded = load(Cache(tmp_path, "state").get("model", dict))
    assert np.array_equal(loaded.scores(np.arange(18)), model.scores(np.arange(18)))


def test_scoring_imports_nothing_that_reads_pages():
    code = "import sys, artistspace.similarity.default.model; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"whoosh", "scipy.linalg", "artistspace.features.mentions.find"} & set(modules.split())


def test_neither_the_order_of_the_list_nor_updates_change_a_score(tmp_path, snapshot, model):
    shuffled = list(world().items())
    random.Random(0).shuffle(shuffled)
    for start in range(0, 18, 6):
        updated = add(tmp_path, dict(shuffled[start : start + 6]))
    assert len(updated.index.segments) > 1
    assert np.array_equal(scores_by_name(updated, fit(updated)), scores_by_name(snapshot, model))


def test_genres_and_unused_pages_are_not_read(tmp_path, snapshot, model):
    corpus = add(tmp_path, world() | {"Gone": ["Ada Lark plays doom metal with Iron Veil. " * 9]}).corpus
    kept = corpus.owners < 18
    artists = [replace(artist, genre=str(row % 2)) for row, artist in enumerate(corpus.artists[:18])]
    changed = replace(
        corpus, artists=artists, owners=corpus.owners[kept], docs=corpus.docs[kept], ranks=corpus.ranks[kept]
    )
    assert np.array_equal(
        load(fitting.fit(changed, DICTIONARY)).scores(np.arange(18)), model.scores(np.arange(18))
    )


def test_weights_stay_positive_for_a_term_that_everyone_has(tmp_path):
    pages = {name: [f"{text} Also rock." for text in texts] for name, texts in world().items()}
    weights = fit(add(tmp_path, pages)).term_weights().toarray()
    assert weights.shape == (18, len(DICTIONARY.terms))
    assert (weights >= 0).all()
    assert (weights[:, DICTIONARY.terms.index("rock")] > 0).all()
    assert not weights[:, DICTIONARY.terms.index("polka")].any()


def test_an_artist_with_a_scrap_of_text_tops_no_list(tmp_path):
    snapshot = add(tmp_path, world() | {"Scrap": ["rock guitar"]})
    model = fit(snapshot)
    assert_grouped_by_scene(snapshot, model)
    assert SCENE_OF[nearest_names(snapshot, model, 1)["Scrap"][0]] == "metal"


def test_pages_on_the_everyday_word_weigh_little(tmp_path):
    everyday = [
        ("Kiss", "A kiss is a touch of the lips. Kiss a friend, or blow a kiss. " * 6),
        ("How to Kiss Well", "Kiss slowly to smoky jazz. A good kiss takes time, as any kiss does. " * 6),
    ]
    pages = world()
    pages["Kiss"] = everyday + pages["Kiss"]
    snapshot = add(tmp_path, pages)
    model, row = fit(snapshot), rows_of(snapshot)["Kiss"]
    weights = model.page_weights.toarray()[row, snapshot.corpus.docs_of(row)]
    assert weights[:2].max() < 0.25 < 0.75 < weights[2:].min()
    assert_grouped_by_scene(snapshot, model)


def test_a_passing_mention_weighs_less_than_a_page_about_the_artist(tmp_path):
    pages = world()
    pages["Ada Lark"].append(page_on("Iron Veil", random.Random(5)) + " The drummer once met Ada Lark.")
    snapshot = add(tmp_path, pages)
    weights = fit(snapshot).page_weights.toarray()[0, snapshot.corpus.docs_of(0)]
    assert weights[-1] < weights[:-1].min() / 2


def test_a_name_inside_a_longer_one_links_nobody(tmp_path):
    snapshot = add(
        tmp_path, world() | {"Iron": [page_on("Iron", random.Random(2), scene="techno", friends=False)]}
    )
    model, rows = fit(snapshot), rows_of(snapshot)
    assert not model.links[[rows["Iron"]]].nnz
    assert {SCENE_OF[name] for name in nearest_names(snapshot, model, 5)["Iron"]} == {"techno"}


def test_words_alone_are_enough_for_one_untitled_page_each(tmp_path):
    snapshot = add(tmp_path, world(1, friends=False))
    assert_grouped_by_scene(snapshot, load(fitting.fit(snapshot.corpus, Dictionary.of(["polka"]))))


def test_two_languages_group_by_music(tmp_path):
    chance = random.Random(3)
    pages = {
        name: [page_on(name, chance, (ENGLISH, GERMAN)[number % 2], friends=False) for _ in range(3)]
        for number, name in enumerate(SCENE_OF)
    }
    snapshot = add(tmp_path, pages)
    assert_grouped_by_scene(snapshot, fit(snapshot))


def test_far_artists_are_in_order_of_what_lies_between(tmp_path):
    """Artist n shares a word only with n - 1 and n + 1."""
    pages = {f"Act No{n}": [f"style{n} style{n + 1} " * 5] for n in range(30)}
    scores = fit(add(tmp_path, pages)).scores(np.array([10]))[0]
    assert scores[11] > scores[12] > scores[13] > scores[14] > scores[25]


@pytest.mark.parametrize("names", [["Ada Lark"], ["Ada Lark", "Ben Osei"], ["Ada Lark", "Kiss", "Ben Osei"]])
def test_the_smallest_lists(tmp_path, names):
    snapshot = add(tmp_path, {name: world()[name] for name in names})
    model = fit(snapshot)
    assert model.usable.all()
    assert nearest_names(snapshot, model, 1)["Ada Lark"] == names[1:][-1:]
    assert model.scores(np.array([0]))[0, -1] > 0.1


def test_an_artist_of_whom_nothing_is_known_has_no_neighbours(tmp_path):
    snapshot = add(tmp_path, world() | {"Blank": ["Zxq wvv."]})
    found = nearest_names(snapshot, fit(snapshot), 18)
    assert found["Blank"] == []
    assert not any("Blank" in names for names in found.values())


TEXTS = st.lists(
    st.sampled_from(["Kiss", "kiss", "!!!", "Ada Lark", "jazz", "the", ".", "渋谷", "x"]), max_size=9
)


@settings(max_examples=25)
@pytest.mark.filterwarnings("error")
@given(st.dictionaries(st.sampled_from(["Kiss", "!!!", "Ada Lark", "渋谷", "The"]), TEXTS, min_size=1))
def test_any_pages_give_scores_between_0_and_1(tmp_path_factory, pages):
    texts = {name: [" ".join([*words, str(len(name))])] for name, words in pages.items()}
    scores = fit(add(tmp_path_factory.mktemp("any"), texts)).scores(np.arange(len(pages)))
    assert ((scores >= 0) & (scores <= 1)).all()

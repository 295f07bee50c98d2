"""Each part of the default model, on a case that goes wrong without it."""

import random
from dataclasses import replace

import numpy as np
import pytest
from scenes import DICTIONARY, SCENE_OF, SCENES, TERMS, add, page_on, rows_of, world
from threadpoolctl import threadpool_limits

from artistspace import Workspace
from artistspace.features.dictionary import Dictionary
from artistspace.similarity.default import fitting
from artistspace.similarity.default.coverage import lifts
from artistspace.similarity.default.embedding import embed, unit
from artistspace.similarity.default.model import load
from artistspace.similarity.default.settings import Settings
from artistspace.similarity.neighbours import all_nearest
from artistspace.workers.choice import open_workers

BLURB = (
    "{name} (born 1990) is a recording artist from Leeds, signed to an independent label, who plays {term}."
)
POLISH = (
    "To jest nowa płyta oraz bardzo dobra muzyka {name} czyli {term} dla wszystkich którzy lubią słuchać."
)


def fit(snapshot, dictionary=DICTIONARY, **changes):
    return load(fitting.fit_to(fitting.read(snapshot.corpus, dictionary), Settings(**changes)))


def nearest(snapshot, model, name, k):
    names = list(rows := rows_of(snapshot))
    return [names[at] for at in all_nearest(model, snapshot.ties, k).indices[rows[name]]]


def score(snapshot, model, name, other):
    return model.scores(np.array([rows_of(snapshot)[name]]))[0, rows_of(snapshot)[other]]


def newcomers(template, repeats=1):
    return {
        f"New{scene}{number}": [
            " ".join(template.format(name=f"New{scene}{number}", term=terms[number]) for _ in range(repeats))
        ]
        for scene, (_, terms, _) in SCENES.items()
        for number in range(2)
    }


@pytest.mark.parametrize(("template", "repeats"), [(BLURB, 1), (POLISH, 8)], ids=["short", "foreign"])
def test_newcomers_join_their_scene_and_not_each_other(tmp_path, template, repeats):
    added = newcomers(template, repeats)
    snapshot = add(tmp_path, world() | added)
    model = fit(snapshot)
    for name in added:
        scene = name[3:-1]
        assert {SCENE_OF.get(each, each[3:-1]) for each in nearest(snapshot, model, name, 7)} == {scene}
        assert name in nearest(snapshot, model, SCENES[scene][0][0], 7)


def test_a_placed_text_lands_where_a_refit_puts_it(tmp_path):
    added = newcomers(BLURB)
    before, after = add(tmp_path / "before", world()), add(tmp_path / "after", world() | added)
    model = fit(before)
    scores = model.scores(np.arange(18))
    placed = model.place([texts[0] for texts in added.values()] + ["zxq wvv"], before.ranked, DICTIONARY)
    assert placed.usable.tolist() == [True] * 6 + [False]
    refitted = fit(after).scores(np.arange(18, 24))[:, :18]
    assert placed.scores(np.arange(6)) == pytest.approx(refitted, abs=0.05)
    assert np.array_equal(model.scores(np.arange(18)), scores)


def test_artists_beyond_the_landmarks_are_placed_by_them(tmp_path):
    snapshot = add(tmp_path, world())
    model = fit(snapshot, most_landmarks=12)
    assert len(model.arrays()["landmark_rows"]) == 12
    assert all(
        {SCENE_OF[each] for each in nearest(snapshot, model, name, 5)} == {SCENE_OF[name]}
        for name in SCENE_OF
    )


def with_namesake(namesake_first=False):
    chance, pages = random.Random(4), world()
    others = [("Ada Lark", page_on("Ada Lark", chance, scene="metal") + " Sweden.") for _ in range(5)]
    pages["Ada Lark"] = (
        [*others[:1], *pages["Ada Lark"], *others[1:]] if namesake_first else pages["Ada Lark"] + others
    )
    return pages


def test_a_namesake_s_pages_do_not_outvote_the_first(tmp_path):
    snapshot = add(tmp_path, with_namesake())
    model = fit(snapshot)
    assert {SCENE_OF[name] for name in nearest(snapshot, model, "Ada Lark", 5)} == {"jazz"}
    assert np.flatnonzero(model.doubtful).tolist() == [0]
    unchecked = fit(snapshot, namesake_cosine=-9)
    assert score(snapshot, unchecked, "Ada Lark", "Kiss") > 1.5 * score(snapshot, model, "Ada Lark", "Kiss")


def test_a_hint_outweighs_the_first_rank(tmp_path):
    pages = with_namesake(namesake_first=True)
    pages["Ada Lark"][1] += " She is from Ghana."
    for hint, scene in ("", "metal"), ("Ghana", "jazz"):
        artists = [{"artist": name, "hint": hint * (name == "Ada Lark")} for name in pages]
        snapshot = add(tmp_path / scene, pages, artists)
        assert {SCENE_OF[name] for name in nearest(snapshot, fit(snapshot), "Ada Lark", 5)} == {scene}


def test_status_and_answers_say_what_was_taken_for_a_namesake_s(tmp_path):
    add(tmp_path, with_namesake())
    ws = Workspace(tmp_path / "workspace", workers=1)
    assert [page.reason for page in ws.pages("Ada Lark")] == [""] * 3 + ["probably about a namesake"] * 5
    assert [thin.artist for thin in ws.status().thin if "doubtful" in thin.reason] == ["Ada Lark"]
    assert all(each.doubtful for each in ws.similar("Ada Lark", k=3))
    assert not any(each.doubtful for each in ws.similar("Unit Four", k=3))


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    """Nobody names anybody, except as added here."""
    pages = world(friends=False)
    pages["Ben Osei"][0] += (
        " Then " + "the road went on and on and " * 12 + "Fay Wong came. " + "And so on. " * 30
    )
    pages["Unit Four"][0] += " He never heard Cy Moreno and Dee Hall. " * 3 + " Eli Stone sang." * 3
    pages["Iron Veil"][0] += " Eli Stone sang."
    return add(tmp_path_factory.mktemp("linked"), pages)


@pytest.mark.parametrize(
    ("part", "name", "other"),
    [
        ("named_on_pages", "Fay Wong", "Ben Osei"),
        ("named_together", "Cy Moreno", "Dee Hall"),
        ("borrowed_links", "Ada Lark", "Ben Osei"),
        ("popularity_prior", "Ada Lark", "Eli Stone"),
    ],
)
def test_each_kind_of_link_and_the_prior_raise_a_score(linked, part, name, other):
    without = fit(linked, **{part: 0}, lifts_unreached=False)
    assert (
        score(linked, fit(linked, lifts_unreached=False), name, other)
        > score(linked, without, name, other) + 0.002
    )


def test_what_other_pages_say_beside_a_name_counts(tmp_path):
    pages = world(friends=False) | {"Quiet One": ["Quiet One has a page."]}
    pages["Ada Lark"].append("Also tonight: the polka of Quiet One.")
    snapshot, polka = add(tmp_path, pages), TERMS.index("polka")
    assert (
        fit(snapshot).term_weights()[18, polka]
        > 0
        == fit(snapshot, term_near_name=0).term_weights()[18, polka]
    )


def test_names_alone_are_enough(tmp_path):
    pages = {name: [f"With {' and '.join(names)}."] for names, _, _ in SCENES.values() for name in names}
    snapshot = add(tmp_path, {name: [f"{name}. {texts[0]}"] for name, texts in pages.items()})
    model = fit(snapshot, Dictionary.of(["polka"]), views=(0, 0, 1), named_together=0, named_on_pages=0)
    assert {SCENE_OF[name] for name in nearest(snapshot, model, "Kiss", 5)} == {"metal"}


def test_an_artist_in_nobody_s_first_ten_is_lifted_just_into_one(tmp_path):
    snapshot = add(tmp_path, world())
    arrays = dict(fit(snapshot).arrays())

    def appearances(priors):
        return (all_nearest(load(arrays | {"priors": priors}), snapshot.ties, 10).indices == 4).sum()

    sunk = arrays["priors"] * np.where(np.arange(18) == 4, 0.001, 1)
    factors = lifts(load(arrays | {"priors": sunk}), snapshot.ties, np.ones(18, bool))
    assert (appearances(sunk), appearances(sunk * factors)) == (0, 1)
    assert np.flatnonzero(factors != 1).tolist() == [4]


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    chance, styles = random.Random(0), [f"style{number}" for number in range(40)]
    texts = {
        f"Act No{n}": [" ".join(chance.choices(styles, [2**-n for n in range(40)], k=60))] for n in range(150)
    }
    # Every page names the same few stars, who then take the first ten places of most lists.
    stars = list(texts)[:15]
    return add(
        tmp_path_factory.mktemp("crowd"),
        {name: [f"{text} {', '.join(chance.sample(stars, 14) * 5)}"] for name, (text,) in texts.items()},
    )


def test_the_fit_leaves_fewer_artists_unreached_than_it_would_without_the_lift(crowd):
    def unreached(model):
        return 150 - len(np.unique(all_nearest(model, crowd.ties, 10).indices))

    assert unreached(fit(crowd)) < unreached(fit(crowd, lifts_unreached=False)) / 2


def test_the_number_of_threads_changes_no_top_ten(crowd):
    def neighbours(count):
        with threadpool_limits(count), open_workers(count, threads=True) as threads:
            return all_nearest(load(fitting.fit(crowd.corpus, DICTIONARY, threads)), crowd.ties, 10)

    alone, shared = neighbours(1), neighbours(3)
    assert np.array_equal(alone.indices, shared.indices)
    assert alone.scores == pytest.approx(shared.scores, abs=1e-6)


def same_style_share(spreads=0.25, popularity=0, **changes):
    """Of each landmark's 14 nearest, in ten noisy styles of 15 landmarks."""
    chance, styles = np.random.default_rng(0), np.arange(150) // 15
    centres = unit(chance.standard_normal((10, 60)) + 1)[styles]
    profiles = unit(centres + np.reshape(spreads, (-1, 1)) * chance.standard_normal((150, 60)))
    settings = replace(Settings(), **changes)
    vectors = embed(profiles @ profiles.T, np.ones(150), popularity * np.ones(150), settings).vectors
    return (styles[np.argsort(-vectors @ vectors.T, axis=1)[:, 1:15]] == styles[:, None]).mean()


def test_smoothing_gathers_noisy_styles():
    assert same_style_share(0.2) > same_style_share(0.2, smoothing=0) + 0.05


def test_peers_in_popularity_are_preferred_as_neighbours():
    popularity = np.arange(150) // 15 % 2 * 3
    assert same_style_share(0.25, popularity) > same_style_share(0.25, popularity, popularity_gap=0) + 0.05

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import SCENE_OF, add, model_of, world
from scipy import sparse

from artistspace.common.errors import NoAnswer
from artistspace.similarity import recommend as recommending
from artistspace.similarity.neighbours import Neighbours, all_nearest, nearest
from artistspace.similarity.queries import path
from artistspace.similarity.recommend import recommend
from artistspace.similarity.relations import Relations

SCENES = list(SCENE_OF.values())


class OnALine:
    """Artists at positions, as alike as they are near."""

    def __init__(self, *positions):
        self.positions = np.array(positions, float)
        self.usable = np.ones(len(positions), bool)
        self.ties = np.arange(len(positions))

    def scores(self, rows):
        return -np.abs(self.positions[rows, None] - self.positions)

    def recommended(self, *arguments, **options):
        return [each.artist for each in recommend(self, self.ties, *arguments, **options)]


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    return add(tmp_path_factory.mktemp("world"), world())


@pytest.mark.parametrize("name", ["default", "paper"])
def test_one_liked_artist_gives_its_neighbours(snapshot, name):
    model = model_of(snapshot, name)
    indices, scores = nearest(model, snapshot.ties, np.array([3]), 10)
    suggestions = recommend(model, snapshot.ties, [3])
    assert [(each.artist, each.score) for each in suggestions] == list(
        zip(indices[0], scores[0], strict=True)
    )


@pytest.mark.parametrize("name", ["default", "paper"])
def test_a_library_of_two_scenes_gets_both(snapshot, name):
    suggestions = recommend(model_of(snapshot, name), snapshot.ties, [0, 1, 6, 7], k=4)
    assert {SCENES[each.artist] for each in suggestions} == {"jazz", "metal"}
    assert all(SCENES[each.closest] == SCENES[each.artist] for each in suggestions)


def test_an_artist_near_all_liked_ones_beats_one_near_only_one():
    assert OnALine(0, 10, 5, -4, 14, -5.5, 15.5, -9, 19, -9.5, 19.5).recommended([0, 1], k=1) == [2]


def test_an_unliked_artist_pushes_its_side_down():
    line = OnALine(0, 1, -2, 2, 4, 5)
    assert line.recommended([0], k=1) == [1]
    assert line.recommended([0], unliked=[3], k=1) == [2]


@given(st.lists(st.integers(-9, 9), min_size=8, max_size=8), *[st.sets(st.integers(0, 7), max_size=7)] * 3)
def test_all_but_the_named_are_offered_whatever_the_size_of_a_block(positions, liked, unliked, excluded):
    line, named = OnALine(*positions), [list(rows) for rows in (liked | {0}, unliked, excluded)]
    at_once = recommend(line, line.ties, *named)
    assert {each.artist for each in at_once} == set(range(1, 8)) - liked - unliked - excluded
    with pytest.MonkeyPatch.context() as patch:
        for limit in "_BLOCK_CELLS", "_MOST_CELLS":
            patch.setattr(f"artistspace.similarity.neighbours.{limit}", 16)
        assert recommend(line, line.ties, *[rows[::-1] for rows in named]) == at_once


def test_unusable_artists_neither_count_nor_come_back():
    line = OnALine(0, 1, 2, 9)
    line.usable[1] = False
    assert line.recommended([0, 1]) == [2, 3]
    with pytest.raises(NoAnswer, match="knows nothing"):
        line.recommended([1])


def test_a_path_walks_through_neighbours():
    line = OnALine(*range(0, 40, 2), 41)
    neighbours = all_nearest(line, line.ties, 2)
    steps = path(neighbours, 3, 20)
    assert [*steps[0], steps[-1][0]] == [3, None, 20]
    for (here, _), (there, score) in pairwise(steps):
        assert there in neighbours.indices[here] or here in neighbours.indices[there]
        assert score == line.scores(np.array([here]))[0, there]


def test_two_short_steps_beat_a_leap():
    indices = np.full((3, 10), -1, np.int32)
    indices[0, 0], indices[0, 9], indices[1, 0] = 1, 2, 2
    assert [row for row, _ in path(Neighbours(indices, np.ones((3, 10))), 0, 2)] == [0, 1, 2]


def test_of_two_bridges_the_stronger_is_taken():
    indices = np.array([[1, 2], [3, -1], [3, -1], [-1, -1]], np.int32)
    scores = np.array([[0.9, 0.8], [0.1, 0], [0.7, 0], [0, 0]])
    assert [row for row, _ in path(Neighbours(indices, scores), 0, 3)] == [0, 2, 3]


def test_paths_that_are_trivial_or_missing():
    line = OnALine(0, 1, 50, 51)
    neighbours = all_nearest(line, line.ties, 1)
    assert [row for row, _ in path(neighbours, 2, 2)] == [2]
    assert path(neighbours, 0, 3) == []


def test_a_small_taste_is_served_beside_a_large_one():
    large, small = np.linspace(0, 1, 300), np.linspace(10, 11, 300)
    found = OnALine(*large, *small).recommended([*range(100, 140, 2), *range(400, 420, 2)], k=20)
    assert found[0] < 300 and sum(artist >= 300 for artist in found) >= 3


def test_the_pages_that_name_an_artist_with_the_library_raise_it_and_few_pages_do_not_sink_it():
    naming = np.zeros((5, 60), bool)
    naming[:3, :30] = naming[3, 30:] = True  # the last artist is on no page
    nothing = np.zeros(0)
    relations = Relations(sparse.csr_array(naming), nothing, sparse.csr_array(np.ones((5, 1))), nothing)
    beside, elsewhere, unknown = recommending.page_prior(relations, {0: 1, 1: 1})[2:]
    assert beside > unknown > elsewhere

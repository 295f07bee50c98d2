import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from artistspace.similarity.map.graph import among, neighbour_graph, neighbours_kept
from artistspace.similarity.map.regions import divide, telling_terms
from artistspace.similarity.map.tsne import _repulsion, lay_out, spectral_layout
from artistspace.similarity.neighbours import Neighbours


def neighbours_of(points, k=10):
    distances, places = KDTree(points).query(points, k + 1)
    return Neighbours(places[:, 1:], 1 / distances[:, 1:])


@pytest.fixture(scope="module")
def styles():
    """600 points in six clouds of 8 dimensions: their cloud, neighbours, graph and positions."""
    chance, clouds = np.random.default_rng(1), np.arange(600) % 6
    neighbours = neighbours_of(6 * np.eye(8)[clouds] + chance.standard_normal((600, 8)))
    graph = neighbour_graph(neighbours)
    return clouds, neighbours, graph, lay_out(graph)


def test_the_layout_keeps_more_neighbours_than_its_start(styles):
    _, neighbours, graph, positions = styles
    assert neighbours_kept(positions, neighbours, 10) > 0.45
    assert neighbours_kept(spectral_layout(graph), neighbours, 10) < 0.35


def test_the_layout_is_repeatable_and_hides_no_point(styles):
    _, _, graph, positions = styles
    assert np.array_equal(lay_out(graph), positions)
    assert pdist(positions).min() > 0.5 * np.median(KDTree(positions).query(positions, 2)[0][:, 1])


def test_the_grid_repels_as_the_sum_over_all_pairs_does():
    points = (np.random.default_rng(0).standard_normal((500, 2)) @ [6, 6j]).astype(np.complex64)
    gaps = points[:, None] - points
    kernel = 1 / (1 + np.abs(gaps) ** 2) - np.eye(500)
    exact = 500 * (kernel**2 * gaps).sum(axis=1) / kernel.sum()
    assert np.linalg.norm(_repulsion(points) - exact) < 0.3 * np.linalg.norm(exact)


def test_regions_are_the_clouds_and_districts_divide_them(styles):
    clouds, _, graph, positions = styles
    regions, districts = divide(graph, positions)
    assert len(set(zip(regions, clouds, strict=True))) == regions.max() + 1 == 6
    assert len(set(zip(regions, districts, strict=True))) == districts.max() + 1 == 20


def test_many_islands_do_not_force_the_large_styles_into_one_region():
    chance = np.random.default_rng(0)
    styles = np.repeat([[0, 0], [5, 0], [0, 5], [5, 5]], 400, axis=0) + chance.standard_normal((1600, 2))
    islands = np.repeat([[20 + n // 8, n % 8] for n in range(40)], 12, axis=0) + chance.random((480, 2)) / 9
    positions = np.vstack([styles, islands])
    regions, districts = divide(neighbour_graph(neighbours_of(positions)), positions / 25)
    assert regions.max() < 24 and np.bincount(regions[:1600]).max() < 450
    assert len(set(zip(regions, districts, strict=True))) == len(set(districts))


def test_neighbours_kept_by_hand():
    positions = np.array([[0, 0], [1, 0], [3, 0], [7, 0]])
    neighbours = Neighbours(np.array([[1], [2], [1], [-1]]), np.ones((4, 1)))
    assert [neighbours_kept(positions, neighbours, within) for within in (1, 2)] == [2 / 3, 1]


def test_those_without_a_place_or_a_score_are_left_out():
    neighbours = Neighbours(
        np.array([[2, 3], [-1, -1], [0, 3], [2, -1]]), np.array([[1, 0], [0, 0], [1, 1], [1, 0]])
    )
    assert among(neighbours, np.array([0, 2, 3])).indices.tolist() == [[1, -1], [0, 2], [1, -1]]


def test_a_name_sets_its_group_apart_and_repeats_no_word():
    terms = ["music", "jazz", "cool jazzy", "trumpet", "techno"]
    weights = sparse.csr_array(
        np.array([[3, 3, 2, 1, 0], [3, 3, 1, 1, 0], [3, 0, 0, 0, 3], [3, 0, 0, 0, 3.0]])
    )
    named = telling_terms(np.array([0, 0, 1, 1]), weights, terms)
    assert named == [["jazz", "music", "trumpet"], ["techno", "music"]]


@settings(max_examples=20, deadline=None)
@given(st.integers(1, 12).flatmap(lambda n: st.lists(st.integers(-1, n - 1), min_size=n, max_size=n)))
def test_any_graph_gets_a_map(nearest):
    places = np.array([[-1 if other == own else other] for own, other in enumerate(nearest)])
    graph = neighbour_graph(Neighbours(places, np.ones(places.shape)))
    positions = lay_out(graph)
    assert np.abs(positions).max() <= 1
    assert len(np.unique(positions.round(3), axis=0)) == len(nearest)
    for groups in divide(graph, positions):
        assert np.bincount(groups).all()

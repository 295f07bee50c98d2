"""Drawing a space's map, as arrays."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from artistspace.features.dictionary import built_in_terms
from artistspace.similarity.neighbours import Neighbours
from artistspace.state.cache import Arrays, pack
from artistspace.state.space import Space

NEIGHBOURS = 10
_LINKS = 2
_GENRE_BONUS = 1.7  # "jazz" names a region better than "Blue Note" does


def drawn_map(space: Space) -> Arrays:
    """Empty if no artist can be listed."""
    if not space.listed_rows().size:
        return {}
    return space.stored_map or space.cached("map", lambda: _draw(space), dict)


def _draw(space: Space) -> Arrays:
    from artistspace.similarity.map.graph import among, neighbour_graph, neighbours_kept
    from artistspace.similarity.map.regions import divide, middles, telling_terms
    from artistspace.similarity.map.tsne import lay_out

    rows = space.listed_rows()
    neighbours = among(space.neighbours(NEIGHBOURS), rows)
    graph = neighbour_graph(neighbours)
    positions = lay_out(graph, space.progress).round(4)
    terms, genres = space.dictionary.terms, set(built_in_terms(["genres"]))
    weights = space.model.term_weights()[rows] @ sparse.diags_array(
        [_GENRE_BONUS if term in genres else 1.0 for term in terms]
    )

    def areas(groups: NDArray) -> list[tuple]:
        names, sizes = telling_terms(groups, weights, terms), np.bincount(groups).tolist()
        return list(zip(names, sizes, *middles(groups, positions).T.tolist(), strict=True))

    levels = divide(graph, positions)
    return {
        "rows": rows,
        "positions": positions,
        "prominence": _prominence(space.popularity()[rows], neighbours),
        "groups": np.column_stack(levels),
        "links": neighbours.indices[:, :_LINKS],
        "areas": pack([areas(groups) for groups in levels]),
        "kept": np.array([neighbours_kept(positions, neighbours, NEIGHBOURS)]),
    }


def _prominence(pages_naming: NDArray, neighbours: Neighbours) -> NDArray:
    """sqrt((1 + pages naming it) × (1 + artists that list it)), scaled so that the highest is 1.

    Pages alone would favour bands named after cities.
    """
    listings = np.bincount(neighbours.indices[neighbours.indices >= 0], minlength=len(pages_naming))
    popularity = np.sqrt((1 + pages_naming) * (1 + listings))
    return (popularity / popularity.max()).round(3)

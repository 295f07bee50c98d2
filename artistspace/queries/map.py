"""The map of a snapshot under one model."""

from artistspace.common.errors import NoAnswer
from artistspace.crawler.artists.artist import respell_genres
from artistspace.results import Area, Atlas, MapPoint
from artistspace.state.cache import unpack
from artistspace.state.drawing import drawn_map
from artistspace.state.space import Space


def atlas(space: Space) -> Atlas:
    if not (drawn := drawn_map(space)):
        raise NoAnswer(f"All weights are 0 under {space.name}. Try another --model or --dictionary.")
    columns = (drawn[name].tolist() for name in ("rows", "positions", "prominence", "groups", "links"))
    genres = respell_genres(space.roster.ranked[row].genre for row in drawn["rows"].tolist())
    points = []
    for row, (x, y), prominence, (region, district), links, genre in zip(*columns, genres, strict=True):
        artist, linked = space.roster.ranked[row], [link for link in links if link >= 0]
        points.append(MapPoint(artist.name, artist.id, genre, x, y, prominence, region, district, linked))
    regions, districts = ([Area(*area) for area in level] for level in unpack(drawn["areas"]))
    return Atlas(space.name, float(drawn["kept"][0]), points, regions, districts)

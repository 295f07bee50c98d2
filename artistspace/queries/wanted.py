"""Suggestions for a program that fetches whatever it is told, such as Lidarr."""

from collections.abc import Sequence

from artistspace.common.errors import NoAnswer
from artistspace.crawler.artists.artist import LISTED
from artistspace.crawler.artists.entry import Entry
from artistspace.crawler.artists.matching import MBID
from artistspace.queries.library import rows_by_name
from artistspace.queries.similar import similar
from artistspace.results import Neighbour
from artistspace.state.space import Space

# Places that doubtful artists leave are filled from this far down, and no further.
_TRIED_FOR_EACH = 10


def wanted(space: Space, library: Sequence[Entry], k: int, obscurity: float) -> list[Neighbour]:
    """Without a `library`, the listed artists are the library."""
    if not library:
        library = [Entry(artist) for artist in space.roster.ranked if artist.origin == LISTED]
        if len(library) == len(space.roster.ranked):
            raise NoAnswer("No artist here was discovered. Run 'artistspace discover', or serve with --like.")
    finder, doubted = rows_by_name(space.roster), set(space.facts("doubted")["rows"].tolist())

    def is_certain(each: Neighbour) -> bool:
        row = space.roster.rows[each.id]
        has_doubt = row in doubted or space.model.doubtful[row] or finder.has_namesake(row)
        return bool(MBID.fullmatch(each.mbid)) and not has_doubt

    suggested = similar(space, (), k * _TRIED_FOR_EACH, like=library, obscurity=obscurity)
    if suggested and not any(each.mbid for each in suggested):
        raise NoAnswer("No suggested artist has a MusicBrainz id. Run a list with an mbid column.")
    return list(filter(is_certain, suggested))[:k]

"""What a crawl will take, said before it starts."""

from collections.abc import Mapping

from artistspace.common.progress import Notify
from artistspace.common.wording import plural
from artistspace.crawler.engines.base import Engine, Forecast
from artistspace.crawler.fetching import wikimedia
from artistspace.crawler.fetching.addresses import site_of
from artistspace.crawler.fetching.slow_sites import ESSENTIAL_RANKS, Backlog, seconds_needed
from artistspace.crawler.settings import CrawlSettings

# Rough figures for the open web.
BYTES_PER_PAGE = 45_000
PAGES_PER_SECOND = 40
SECONDS_PER_REQUEST = 0.45
BUSY_SITES = 50
"""The search's results are taken to follow Zipf's law: the nth site has 1/n of the busiest one's pages."""

Sites = Mapping[str, Backlog]
# The estimate is revised, from a minute and ten searches on, whenever it is a fifth too low.
FIRST_CHECK, FEWEST_TO_JUDGE, OVERRUN = 60.0, 10, 1.2

NO_SEARCH = Forecast(0, 0, 0, 0)


def estimate(
    settings: CrawlSettings,
    engine: Engine | None,
    searches: int,
    pages: int = 0,
    sites: Sites | None = None,
    trial_pages: int = 0,
) -> str:
    """`pages` are known already, and the searches will add more.

    With `trial_pages`, a first round fetches that many for each artist, and a second round the rest.
    """
    plan, cost, forecast = [], "", NO_SEARCH
    if engine and searches:
        forecast = engine.forecast()
        plan.append(f"search {settings.engine} for {plural(searches, 'artist')}")
        cost = _cost(searches * forecast.requests, engine.dollars_per_request, settings.max_searches)
    rounds = _in_rounds(forecast, trial_pages) if 0 < trial_pages < forecast.pages else [forecast]
    seconds = sum(crawl_seconds(settings, each, searches, pages, sites) for each in rounds)
    pages += searches * forecast.pages
    plan.append(f"fetch {'about ' if searches else ''}{plural(pages, 'page')}")
    disk = _size(pages * BYTES_PER_PAGE)
    return f"Will {' and '.join(plan)}: roughly {duration(seconds)}, {disk} of disk{cost}."


def _in_rounds(forecast: Forecast, trial_pages: int) -> list[Forecast]:
    """The trial takes the first request of each search, and the engine's own articles."""
    seconds, rest = forecast.seconds / forecast.requests, forecast.pages - trial_pages
    busiest = forecast.busiest_site_pages * max(trial_pages - forecast.articles[1], 0) / forecast.pages
    return [
        Forecast(1, seconds, trial_pages, busiest, forecast.articles),
        Forecast(
            forecast.requests - 1, forecast.seconds - seconds, rest, forecast.busiest_site_pages - busiest
        ),
    ]


def crawl_seconds(
    settings: CrawlSettings, forecast: Forecast, searches: int, pages: int = 0, sites: Sites | None = None
) -> float:
    """Searching and all sites go on side by side, so the slowest of them sets the time."""
    turn = settings.delay + SECONDS_PER_REQUEST
    known = dict(sites or {})
    host, articles = site_of(forecast.articles[0]), forecast.articles[1]
    own = known.get(host, Backlog(0, 0))
    known[host] = Backlog(own.pages + searches * articles, own.essential + searches * articles)
    backlogs = []
    for name, site in known.items():
        usual = wikimedia.article_interval(settings) if wikimedia.is_wikipedia(name) else turn
        backlogs.append(site._replace(seconds_each=site.seconds_each or usual))
    busiest = searches * forecast.busiest_site_pages
    share = max(0, min(forecast.pages, ESSENTIAL_RANKS) - articles) / max(forecast.pages, 1)
    backlogs += [Backlog(busiest / n, share * busiest / n, turn) for n in range(1, BUSY_SITES + 1)]
    pages += searches * forecast.pages
    least = max(searches * forecast.seconds, pages / PAGES_PER_SECOND)
    return seconds_needed(backlogs, pages - sum(site.pages for site in backlogs), least)


class Overrun:
    """Tells the user when the crawl will take much longer than was last said."""

    def __init__(self, stated_seconds: float, notify: Notify) -> None:
        self._stated, self._notify = stated_seconds, notify

    def check(self, elapsed: float, remaining: float) -> None:
        if min(elapsed, remaining) > FIRST_CHECK and elapsed + remaining > OVERRUN * self._stated:
            self._stated = elapsed + remaining
            self._notify(f"The crawl is slower than expected: roughly {duration(self._stated)} in all.")


def _cost(requests: int, price: float, cap: int | None) -> str:
    paid = (
        f"about {plural(requests, 'paid request')} (${requests * price:,.2f})"
        if price
        else "no paid requests"
    )
    if cap is not None and cap < requests:
        return f", {paid}. This run stops searching after {plural(cap, 'request')}"
    return f", {paid}; --max-searches caps them" if price and cap is None else f", {paid}"


def duration(seconds: float) -> str:
    if seconds < 5400:
        return plural(max(1, round(seconds / 60)), "minute")
    return (
        plural(round(seconds / 3600), "hour") if seconds < 172_800 else plural(round(seconds / 86_400), "day")
    )


def _size(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"

"""What sets a crawl's time: Wikipedia's own rate, the sites that are left for later, and the estimate."""

import threading
import time

import pytest
from loopback_web import reply

from artistspace.crawler.engines.registry import open_engine
from artistspace.crawler.estimate import Overrun, crawl_seconds, estimate
from artistspace.crawler.fetching import frontier, wikimedia
from artistspace.crawler.fetching.addresses import target_of
from artistspace.crawler.fetching.slow_sites import LEFT, Backlog, seconds_needed
from artistspace.crawler.settings import CrawlSettings

CONTACT = "me@example.org"


@pytest.fixture
def slow(site, monkeypatch):
    monkeypatch.setattr(frontier, "WORTH_WAITING", 0.0)
    return site({"/robots.txt": reply(b"User-agent: *\nCrawl-delay: 0.05")})


def test_a_slow_sites_pages_wait_for_the_next_run_which_fetches_them_all(site, slow, job):
    slow.routes["/robots.txt"] = reply(b"User-agent: *\nCrawl-delay: 20")
    quick = site().urls(*range(200))
    job.list_urls(quick + slow.urls(*range(20)))
    summary = job.crawl()
    assert summary.fetched + summary.postponed == 220 and summary.fetched >= 198
    assert job.states()[200:] == [("pending", LEFT)] * 20
    assert "Left 2" in job.notices[-1] and "Postponed" not in "".join(job.notices)
    slow.routes["/robots.txt"] = reply(b"User-agent: *\nCrawl-delay: 0.02")
    assert job.crawl().postponed == 0
    assert "roughly 7 minutes" in job.notices[-1]  # at the 20 s a page that the first run met
    assert set(job.states()) == {("fetched", "")}


def test_no_more_than_a_tenth_is_left(site, slow, job):
    job.list_urls(site().urls(*range(20)) + slow.urls(*range(20)))
    assert job.crawl().fetched >= 36


def test_an_artists_best_pages_are_never_left(site, slow, job):
    job.list_urls(site().urls(*range(200)), artist="Bar")
    job.list_urls(slow.urls(*range(8)))
    job.crawl()
    assert job.states()[:5] == [("fetched", "")] * 5


def test_a_site_that_proves_slow_revises_the_estimate(slow, job, monkeypatch):
    monkeypatch.setattr("artistspace.crawler.crawl.FORECAST_INTERVAL", 0.3)
    monkeypatch.setattr("artistspace.crawler.estimate.FIRST_CHECK", 0.2)
    monkeypatch.setattr("artistspace.crawler.estimate.SECONDS_PER_REQUEST", 0.001)
    job.list_urls(slow.urls(*range(30)))
    job.crawl()
    assert "The crawl is slower than expected: roughly 1 minute in all." in job.notices


@pytest.fixture
def wikipedia(site, monkeypatch):
    monkeypatch.setattr(wikimedia, "DOMAIN", "127.0.0.1")
    monkeypatch.setattr(wikimedia, "SHORTEST_ARTICLE_INTERVAL", 0.02)
    return site()


def test_wikipedias_articles_overlap_but_keep_a_rate_even_without_a_delay(wikipedia, job):
    together = threading.Barrier(2, timeout=10)

    def once_both_are_asked_for(request):
        together.wait()
        reply()(request)

    wikipedia.routes |= dict.fromkeys(["/wiki/12", "/wiki/13"], once_both_are_asked_for)
    began = time.monotonic()
    states = job.fetch(wikipedia.urls(*(f"wiki/{n}" for n in range(20))), contact=CONTACT, delay=0)
    assert set(states) == {("fetched", "")} and len(wikipedia.paths) == 20
    assert wikipedia.seen[-1].at - began >= 20 * 0.02


@pytest.mark.parametrize(
    ("contact", "delay", "seconds"), [(CONTACT, 1, 0.25), ("", 1, 1), (CONTACT, 8, 2), (CONTACT, 0, 0.1)]
)
def test_the_higher_rate_needs_a_contact(contact, delay, seconds):
    assert wikimedia.article_interval(CrawlSettings(contact=contact, delay=delay)) == seconds


def test_only_wikipedias_cached_addresses_count_as_articles():
    assert wikimedia.is_article(target_of("https://de.wikipedia.org/wiki/Can_(Band)"))
    for url in "en.wikipedia.org/wiki/A?oldid=1", "en.wikipedia.org/w/A", "notwikipedia.org/wiki/A":
        assert not wikimedia.is_article(target_of(f"https://{url}"))


@pytest.mark.parametrize(
    ("sites", "seconds"),
    [
        ([Backlog(50, 0, 10)], 100),  # all that is not done by then may be left
        ([Backlog(300, 0, 1)], 170),  # a tenth of 1,300 is left
        ([Backlog(300, 300, 1)], 300),
        ([Backlog(12, 0, 10)], 120),  # worth the wait
    ],
)
def test_the_time_of_a_crawl_that_leaves_slow_sites(sites, seconds):
    assert seconds_needed(sites, other_pages=1000, least=100) == pytest.approx(seconds, abs=1)


def test_the_estimate_follows_the_contact_the_delay_and_the_rounds():
    def stated(trial_pages=0, **options):
        settings = CrawlSettings(**options)
        engine = open_engine(settings, {}, {})
        return crawl_seconds(settings, engine.forecast(), 400), estimate(
            settings, engine, 400, 0, {}, trial_pages
        )

    (anonymous, line), (identified, in_one_round) = stated(), stated(contact=CONTACT)
    assert 400 * 6 < anonymous < 42 * 60 and "roughly 41 minutes" in line
    assert 400 < identified < 15 * 60
    assert stated(contact=CONTACT, delay=10)[0] == pytest.approx(400 * 5 * 10 / 4, abs=30)
    assert stated(5, contact=CONTACT)[1] != in_one_round


@pytest.mark.parametrize(("seconds_each", "notices"), [(1.6, []), (3, ["roughly 20 minutes in all."])])
def test_searches_that_prove_much_slower_are_announced_once(seconds_each, notices):
    said = []
    overrun = Overrun(400 * 1.5, said.append)
    for done in range(401):
        overrun.check(done * seconds_each, (400 - done) * seconds_each)
    assert [line.partition(": ")[2] for line in said] == notices

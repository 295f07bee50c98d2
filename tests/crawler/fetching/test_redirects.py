"""Redirects in a page's head, cookies along a chain, and where a dead link leads."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback_web import in_turn, redirect, reply

from artistspace import Workspace
from artistspace.crawler.fetching import client, frontier
from artistspace.crawler.fetching.faults import PRIVATE_ADDRESS
from artistspace.crawler.fetching.meta_refresh import refresh_location
from artistspace.crawler.fetching.redirects import redirect_problem

FETCHED = ("fetched", "")
ARTICLE = b"<p>Tin are a jazz trio from Leeds."


def refresh(content):
    return f'<meta http-equiv="refresh" content="{content}"><p>Redirecting'.encode()


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (refresh("0; url=/new?a=1&amp;b=2"), "/new?a=1&b=2"),
        (refresh("3;URL='/new' x"), "/new"),
        (refresh("0.5, /néw"), "/néw"),
        (b"<META CONTENT='0;url=/new' HTTP-EQUIV=REFRESH>", "/new"),
        (b"<noscript></noscript>" + refresh("0;url=/new"), "/new"),
        pytest.param(refresh("0;url=/" + "a" * 8000), "/" + "a" * 8000, id="the longest URL"),
        (refresh("600;url=/new"), ""),
        (refresh("0"), ""),
        *((b"%b%b" % (start, refresh("0;url=/new")), "") for start in [b"<noscript>", b"<script>", b"<!-- "]),
    ],
)
def test_only_a_prompt_refresh_is_a_redirect(page, expected):
    assert refresh_location(page + b"</script>-->", "text/html") == expected


@given(
    st.lists(st.sampled_from([b"<![", b"<!", b"<a ", b"'", b">", b"&#", b"\xff", refresh("0;")]), max_size=12)
)
def test_broken_markup_leads_nowhere(pieces):
    assert refresh_location(b"".join(pieces), "text/html") == ""


def test_a_refresh_is_followed_with_the_guards_of_a_redirect(site, job, monkeypatch):
    inner = site()
    web = site(
        {
            "/robots.txt": reply(b"User-agent: *\nDisallow: /closed"),
            "/old": reply(gzip.compress(refresh("0;url=/new")), Content_Encoding="gzip"),
            "/new": reply(ARTICLE),
            "/self": reply(refresh("0;url=/self")),
            "/a": reply(refresh("0;url=/closed")),
            "/b": reply(refresh("0;url=/c")),
            "/c": reply(refresh("0;url=/b")),
            "/d": reply(refresh(f"0;url=http://localhost:{inner.port}/")),
        }
    )
    make_socket = client.Client._socket
    monkeypatch.setattr(  # only the second server counts as private
        client.Client, "_socket", lambda self, _, at: make_socket(self, at[4][1] == inner.port, at)
    )
    old, itself, closed, loop, private = job.fetch(web.urls("old", "self", "a", "b", "d"))
    assert old == itself == FETCHED
    assert (job.pages()[0].body.content(), job.pages()[0].body.final_url) == (ARTICLE, f"{web.url}/new")
    assert closed[1].startswith("forbidden by robots.txt")
    assert loop[1].startswith("a redirect loop")
    assert private[1].startswith(PRIVATE_ADDRESS)
    assert not inner.seen


def test_cookies_last_for_one_chain_and_stay_with_their_host(site, job, monkeypatch):
    monkeypatch.setattr(frontier, "JOBS_IN_MEMORY", 1)  # so that some wait on disk

    def gate(request):
        if request.headers.get("Cookie") == f"seen={request.path[1:]}":
            return reply(ARTICLE)(request)
        cookie = f"seen={request.path[1:]}; Path=/"
        return reply(b"", 302, Location=f"http://localhost:{other.port}{request.path}", Set_Cookie=cookie)(
            request
        )

    web = site(default=gate)
    other = site(default=lambda request: redirect(web.url + request.path)(request))
    assert job.fetch(web.urls(*range(6))) == [FETCHED] * 6
    assert sum("Cookie" in request.headers for request in web.seen) == 6
    assert not any("Cookie" in request.headers for request in other.seen)


@pytest.mark.parametrize(
    ("url", "final_url", "expected"),
    [
        ("http://mag.example/reviews/tin", "https://www.mag.example/", "front page"),
        ("http://mag.example/?p=12", "http://mag.example/", "front page"),
        ("http://mag.example/tin.html", "http://new.example/en-us/index.php?from=404", "front page"),
        ("http://mag.example/tin", "http://mag.example/accounts/login/?next=/tin", "log-in wall"),
        ("http://mag.example/tin", "http://mag.example/?p=12", ""),
        ("http://mag.example/tin", "http://mag.example/artists/tin", ""),
        ("http://label.example/tin-band/", "http://tinband.example/", ""),
        ("http://tin.example/index.html?utm_source=x", "https://tin.example/de/", ""),
        ("http://tin.example", "https://tinband.example/", ""),
        ("http://mag.example/tin", "", ""),
    ],
)
def test_where_a_redirect_leads(url, final_url, expected):
    assert redirect_problem(url, final_url) == expected


def crawl(tmp_path, rows, **options):
    (tmp_path / "urls.csv").write_text("artist,url\n" + "".join(f"{name},{url}\n" for name, url in rows))
    ws = Workspace(tmp_path / "ws", workers=1)
    artists = dict.fromkeys(name for name, _ in rows)
    ws.crawl(list(artists), urls=tmp_path / "urls.csv", delay=0, allow_private=True, **options)
    return ws


def test_walls_and_dead_links_are_set_aside_and_asked_for_again(site, tmp_path):
    firsts = [
        redirect("/"),
        redirect("/login"),
        reply(b"<p>Verify you are human."),
        reply(b"<p>Page not found"),
    ]
    web = site({f"/{n}": in_turn(first, reply(b"<p>Review %d" % n)) for n, first in enumerate(firsts)})
    rows = [("Tin", url) for url in web.urls(0, 1, 2, 3, "good")]
    ws = crawl(tmp_path, rows)
    reasons = [page.reason or page.state for page in ws.pages("Tin")]
    assert reasons == ["front page", "log-in wall", "bot wall", "error page", "used"]
    assert [page.state for page in crawl(tmp_path, rows, retry_failed=True).pages("Tin")] == ["used"] * 5
    assert web.paths.count("/good") == 1


def test_urls_that_differ_in_fragment_or_password_are_one_page(site, tmp_path):
    web = site(default=reply(ARTICLE))
    secret = web.url.replace("://", "://me:s3cret@")
    ws = crawl(tmp_path, [("Tin", f"{web.url}/a#one"), ("Tin", f"{secret}/a"), ("Low", f"{secret}/a#two")])
    assert web.paths == ["/a"]
    assert [page.url for name in ("Tin", "Low") for page in ws.pages(name)] == web.urls("a", "a")
    assert not any(b"s3cret" in file.read_bytes() for file in ws.root.rglob("*") if file.is_file())


def test_the_manuals_contact_is_not_sent(site, job):
    web = site()
    job.fetch(web.urls("a"), contact="you@example.org")
    assert "example.org" not in web.seen[0].headers["User-Agent"]
    assert sum("you@example.org is only an example" in notice for notice in job.notices) == 1

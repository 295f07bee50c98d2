"""Redirects that are written in a page's head."""

import re
from contextlib import suppress
from html.parser import HTMLParser

from w3lib.encoding import html_to_unicode

from artistspace.crawler.fetching.addresses import URL_LIMIT

_HEAD = 32_768
_LONGEST_TAG = 2 * URL_LIMIT  # its URL may be written with entities
_PROMPT_SECONDS = 5  # after a longer wait, the page was meant to be read
_SIGN = re.compile(rb"""=\s*+["']?(?i:refresh)["'\s/>]""")
_CONTENT = re.compile(r"""\s*+(\d{1,9})[\d.]*+\s*+[;,\s]?\s*+(?:url\s*+=\s*+)?+(["']?)(.*)""", re.IGNORECASE)


class _RefreshFinder(HTMLParser):
    """What stands in `noscript` is passed over, since it leads to a page that asks for JavaScript."""

    content: str | None = None
    in_noscript = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        self.in_noscript = self.in_noscript or tag == "noscript"
        is_refresh = tag == "meta" and (values.get("http-equiv") or "").lower() == "refresh"
        if is_refresh and self.content is None and not self.in_noscript:
            self.content = values.get("content")

    def handle_endtag(self, tag: str) -> None:
        self.in_noscript = self.in_noscript and tag != "noscript"


def refresh_location(content: bytes, content_type: str) -> str:
    """Where a prompt `<meta http-equiv=refresh>` leads, or an empty string."""
    head = content[:_HEAD]
    signs = list(_SIGN.finditer(head)) if b"efresh" in head or b"EFRESH" in head else []
    if not signs:
        return ""
    head = head[: signs[-1].end() + _LONGEST_TAG]  # this parser is slow
    finder = _RefreshFinder()
    with suppress(AssertionError):  # its word for a broken declaration
        finder.feed(html_to_unicode(content_type, head)[1])
    if not (parts := _CONTENT.match(finder.content or "")) or int(parts[1]) > _PROMPT_SECONDS:
        return ""
    return (parts[3].partition(parts[2])[0] if parts[2] else parts[3]).strip()

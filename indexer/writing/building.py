"""The workers' tasks. Each takes data and returns the bytes of segments."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from artistspace.common.arrays import offsets
from artistspace.crawler.fetching.redirects import redirect_problem
from artistspace.crawler.store.pages import Body, RawPage
from artistspace.indexer.duplicates import fingerprints
from artistspace.indexer.extraction.extract import Extracted, TextMode, extract
from artistspace.indexer.segment import Document, NewSegment, Segment, write_segment
from artistspace.indexer.tokenising.tokens import FIRST_WORD, GAP_MARKS, TokenStream, only_texts, tokenise
from artistspace.indexer.tokenising.vocabulary import sort_words
from artistspace.indexer.whoosh_format.names import TEXT_FIELD
from artistspace.indexer.whoosh_format.stored import pack_fields

# The text of a full segment, about seven million words. It bounds a worker's memory.
SEGMENT_BYTES = 42_000_000


def index_pages(pages: Iterable[RawPage], mode: TextMode) -> list[NewSegment]:
    """One segment, unless the pages' text turns out too much for one."""
    segments: list[NewSegment] = []
    documents: list[Document] = []
    texts: list[str] = []
    size = 0
    for page in pages:
        document, text = _read_page(page, mode)
        if documents and size + document.text_bytes > SEGMENT_BYTES:
            segments.append(_index_texts(documents, texts))
            documents, texts, size = [], [], 0
        documents.append(document)
        texts.append(text)
        size += document.text_bytes
    return [*segments, _index_texts(documents, texts)] if documents else []


def extract_body(url: str, body: Body, mode: TextMode) -> Extracted:
    try:
        page = extract(body.content(), body.content_type, body.final_url or url, mode)
    except Exception as error:  # the web is endlessly odd, and one page must not stop the rest
        page = Extracted("", "", f"unreadable ({type(error).__name__})")
    if mode == "main" and (problem := redirect_problem(url, body.final_url)):
        return page._replace(problem=problem)
    return page


def _read_page(page: RawPage, mode: TextMode) -> tuple[Document, str]:
    """The document, and the text to index: none for a page that is set aside."""
    body = page.body
    title, text, problem = extract_body(page.url, body, mode)
    fields = {"url": page.url, "title": body.title or title, TEXT_FIELD: text}
    record = pack_fields(fields | {"problem": problem} if problem else fields)
    size = len(text.encode(errors="replace"))
    document = Document(page.page_id, page.digest, page.url, fields["title"], problem, size, record)
    return document, "" if problem else text


def _index_texts(documents: list[Document], texts: list[str]) -> NewSegment:
    stream = tokenise(texts)
    texts.clear()
    return write_segment(documents, stream, fingerprints(stream))


def merge_segments(old: Sequence[Segment]) -> list[NewSegment]:
    """One segment of the documents that are not deleted, from their token streams."""
    documents: list[Document] = []
    streams, prints = [], []
    for segment in old:
        segment.check()
        live = np.isin(np.arange(segment.entry.documents), segment.entry.deleted, invert=True)
        documents += compress(segment.documents(), live)
        streams.append(only_texts(segment.stream(), live))
        prints.append(segment.fingerprints()[live])
    return [write_segment(documents, _joined(streams), np.concatenate(prints))]


def _joined(streams: Sequence[TokenStream]) -> TokenStream:
    words, numbers = sort_words([word for stream in streams for word in stream.words[FIRST_WORD:]])
    by_stream = np.split(
        numbers + FIRST_WORD, np.cumsum([len(each.words) - FIRST_WORD for each in streams[:-1]], dtype=int)
    )
    marks = np.arange(FIRST_WORD, dtype=np.int32)
    ids = [np.append(marks, new).take(each.ids) for new, each in zip(by_stream, streams, strict=True)]
    capital = np.concatenate([stream.capital for stream in streams])
    sizes = np.concatenate([np.diff(stream.starts) for stream in streams])
    return TokenStream([*GAP_MARKS, *words], np.concatenate(ids), capital, offsets(sizes))

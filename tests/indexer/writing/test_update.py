import threading
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from indexes import Library, contents
from whoosh.index import open_dir

from artistspace.common.workers import Workers
from artistspace.crawler.store.pages import PLAIN_TEXT, Body
from artistspace.indexer import manifest
from artistspace.indexer.extraction.extract import Extracted
from artistspace.indexer.search import search
from artistspace.indexer.writing import building, merge_policy, update
from artistspace.indexer.writing.update import IndexSummary
from artistspace.workers.local import process_workers, thread_workers

TEXTS = [
    f"Page {number} is about {genre}." for number, genre in enumerate(["jazz", "hard rock", "folk"] * 10)
]


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path)


@pytest.fixture
def small_tasks(monkeypatch):
    monkeypatch.setattr(update, "LEAST_TASK_BYTES", 100)
    monkeypatch.setattr(update, "MOST_TASK_BYTES", 200)


def test_a_document_keeps_its_url_title_and_text(library):
    library.put({"html": "<title>Own title</title><p>Cool jazz</p>"}, "text/html")
    index = library.put({"text": Body.of(b"Folk", PLAIN_TEXT, title="Given title")}).indexed()
    assert index.urls([1, 0]) == ["text", "html"]
    assert index.titles([1, 0]) == ["Given title", "Own title"]
    assert (index.text(0), index.lengths.tolist()) == ("Cool jazz", [2, 1])
    assert search(index, "title") == []


def test_work_follows_the_change(library):
    assert library.put(TEXTS).update() == IndexSummary(pages=30, indexed=30, removed=0, segments=1)
    generation, files = library.open().generation, library.files()
    assert library.put(TEXTS).update().indexed == 0
    assert (library.open().generation, library.files()) == (generation, files)

    library.put({"new": "polka", "http://example.org/0": "changed"}).unlist("http://example.org/1")
    assert library.update() == IndexSummary(pages=30, indexed=2, removed=1, segments=2)
    assert library.open().generation != generation
    assert open_dir(library.folder).doc_count() == 30


urls = st.sampled_from("abcdefghijkl")
steps = st.tuples(
    st.dictionaries(urls, st.sampled_from([*TEXTS[:5], "", "渋 Jazz"])), st.lists(urls, max_size=3)
)


@settings(max_examples=20)
@given(st.lists(steps, min_size=1, max_size=6))
def test_updates_give_what_a_rebuild_gives(tmp_path_factory, history):
    library = Library(tmp_path_factory.mktemp("w"))
    with pytest.MonkeyPatch.context() as patch, thread_workers(2) as workers:
        patch.setattr(update, "LEAST_TASK_BYTES", 60)
        patch.setattr(merge_policy, "_MOST_BELOW", {1: 2})
        for pages, unlisted in history:
            library.put(pages).unlist(*unlisted)
            library.update(workers=workers)
    updated, rebuilt = library.open(), library.indexed(rebuild=True)
    assert contents(updated) == contents(rebuilt)
    assert search(updated, "jazz OR page") == search(rebuilt, "jazz OR page")


def test_segments_do_not_pile_up(library):
    most = max(library.put({str(number): text}).update().segments for number, text in enumerate(TEXTS))
    assert most == 8
    assert len(library.files()) == len(library.open().segments) + 1


def test_small_segments_are_merged_into_full_ones(library, small_tasks, monkeypatch):
    monkeypatch.setattr(merge_policy, "SEGMENT_BYTES", 1000)
    index = library.put(TEXTS * 10).indexed()
    sizes = [segment.entry.text_bytes for segment in index.segments]
    assert 500 < max(sizes) <= 1000
    assert sum(size < 500 for size in sizes) <= 32


def test_the_space_of_removed_pages_is_given_back(library):
    library.put(TEXTS).update()
    library.unlist(*(f"http://example.org/{number}" for number in range(10)))
    assert [segment.entry.documents for segment in library.indexed().segments] == [20]


def test_a_task_with_too_much_text_makes_several_segments(library, monkeypatch):
    whole = contents(library.put(TEXTS).indexed())
    monkeypatch.setattr(building, "SEGMENT_BYTES", 400)
    index = library.indexed(rebuild=True)
    assert len(index.segments) == 2
    assert contents(index) == whole


def test_worker_processes_give_what_one_process_gives(tmp_path_factory, small_tasks):
    with process_workers(4) as workers:
        for count in 1, 2, 30:
            library = Library(tmp_path_factory.mktemp("w")).put(TEXTS[:count])
            assert contents(library.indexed(workers=workers)) == contents(library.indexed(rebuild=True))


def test_work_in_flight_is_bounded(library, small_tasks):
    class Counting(Workers):
        count, sent, most_ahead = 2, 0, 0

        def submit(self, task, *arguments):
            self.sent += len(getattr(arguments[0], "page_ids", ()))
            return super().submit(task, *arguments)

        def report(self, _label, done, _total):
            self.most_ahead = max(self.most_ahead, self.sent - done)

    workers = Counting()
    library.put(TEXTS * 5).update(workers=workers, progress=workers.report)
    assert workers.sent == 150
    assert 0 < workers.most_ahead <= 15


def test_pages_with_a_problem_stay_documents_without_postings(library, monkeypatch):
    def extract(content, *_):
        return Extracted("", content.decode(), "gone" if b"not found" in content else "")

    monkeypatch.setattr(building, "extract", extract)
    pages = {"gone": "Page not found", "broken": Body(b"\xff", "text/html", ""), "sound": "They found jazz."}
    index = library.put(pages).indexed()
    assert list(index.problems) == ["gone", "unreadable (UnicodeDecodeError)", ""]
    assert index.text(0) == "Page not found"
    assert [hit.url for hit in search(index, "found")] == ["sound"]
    assert open_dir(library.folder).reader().doc_frequency("text", "found") == 1


@pytest.mark.parametrize("change", ["mode", "extractor", "format", "store"])
def test_other_settings_rebuild(library, tmp_path, monkeypatch, change):
    library.put(["jazz"]).update()
    if change == "extractor":
        monkeypatch.setattr(update, "EXTRACTOR_VERSION", -1)
    elif change == "format":
        monkeypatch.setattr(manifest, "FORMAT_VERSION", 99)
    elif change == "store":
        library.store.unlink()
        Library(tmp_path).put(["folk"])
    assert library.update(text_mode="main" if change == "mode" else "all").indexed == 1
    assert library.open().text(0) == ("folk" if change == "store" else "jazz")
    assert len(library.files()) == 2


def test_following_a_crawl_publishes_as_it_goes(library, monkeypatch):
    monkeypatch.setattr(update, "PUBLISH_SECONDS", 0.01)
    ended = threading.Event()
    with thread_workers(1) as thread:
        following = thread.submit(lambda: library.update(until=ended))
        try:
            library.put(TEXTS[:3])
            give_up = time.monotonic() + 60
            while library.open().size < 3:
                assert not following.done() and time.monotonic() < give_up
                time.sleep(0.01)
            library.put(TEXTS)
        finally:
            ended.set()
        assert following.result().indexed == 30
    assert contents(library.open()) == contents(library.indexed(rebuild=True))


def test_progress_ends_at_the_total(library, small_tasks):
    reports = []
    library.put(TEXTS).update(progress=lambda *report: reports.append(report))
    assert (reports[0], reports[-1]) == (("Indexing pages", 0, 30), ("Indexing pages", 30, 30))


def test_an_interrupted_update_ends_without_a_traceback(library, small_tasks, caplog):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt), process_workers(2) as workers:
        for _ in range(8):  # more than the pool takes in, so that the update's tasks wait
            workers.submit(time.sleep, 60)
        library.put(TEXTS).update(workers=workers, progress=interrupt)
    for thread in set(threading.enumerate()) - before:
        if thread.name == "ExecutorManagerThread":
            thread.join()
    assert not caplog.text

import json
import os
import platform
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import psutil
import pytest
from cluster import kill, running_cluster, wait_for
from workspaces import command, generated_pages, make_workspace

from artistspace import ArtistspaceError, Workspace
from artistspace.indexer.writing import update
from artistspace.workers import cluster as dask_workers
from artistspace.workers.choice import open_workers

PAGES = generated_pages(artists=40, pages_each=6)
GRID = "sum,max.none.*.vd.IDF_B2,IDF_I.COSSIM,JEFF"
# As under `kill -9`, nothing is cleaned up. The client picks the moment itself, so it cannot finish first.
DIES_IN_A_SWEEP = """
import os, sys
from artistspace import Workspace
root, output, grid, address = sys.argv[1:]
def progress(label, done, total):
    if label == "Sweeping" and done:
        os._exit(9)
Workspace(root, progress=progress).sweep(output, grid=grid, scheduler=address)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    return make_workspace(tmp_path_factory.mktemp("local"), PAGES)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(update, "LEAST_TASK_BYTES", 20_000)
    monkeypatch.setattr(update, "MOST_TASK_BYTES", 20_000)


def same_counts(first, second):
    return (first.fitted().page_counts().counts != second.fitted().page_counts().counts).nnz == 0


def tasks_done(cluster):
    return sum(cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def plugins(cluster):
    names = cluster.client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.worker_plugins))
    return [name for name in names if name.startswith("artistspace")]


def test_a_cluster_gives_what_one_machine_gives(cluster, local, tmp_path):
    ws, address = make_workspace(tmp_path, PAGES), cluster.have_workers(2).address
    done = [tasks_done(cluster)]
    assert command("index", "--scheduler", address, ws=ws).exit_code == 0
    assert same_counts(ws, local)
    done.append(tasks_done(cluster))
    for model in "paper", "default":
        ws.export("neighbours", tmp_path / "there.npz", model=model, scheduler=cluster.client)
        local.export("neighbours", tmp_path / "here.npz", model=model)
        there, here = np.load(tmp_path / "there.npz"), np.load(tmp_path / "here.npz")
        assert there["indices"].tolist() == here["indices"].tolist()
        assert there["data"] == pytest.approx(here["data"])
    done.append(tasks_done(cluster))
    assert ws.sweep(grid=GRID, scheduler=address).rows == local.sweep(grid=GRID).rows
    assert done[0] < done[1] < done[2] < tasks_done(cluster)
    assert plugins(cluster) == []


@pytest.fixture
def sent(monkeypatch):
    """The size of each call that goes to a worker."""
    sizes, call = [], dask_workers._DaskWorkers._call
    monkeypatch.setattr(
        dask_workers._DaskWorkers, "_call", lambda *given: sizes.append(len(given[1])) or call(*given)
    )
    return sizes


def index_and_fit(root, cluster, local):
    ws = Workspace(root)
    assert ws.index(scheduler=cluster.have_workers(2).address).indexed == 240
    there = ws.fitted().space(scheduler=cluster.address).model
    assert (there.scores(np.arange(40)) == local.space().model.scores(np.arange(40))).all()
    assert not [path for path in (ws.root / "index").iterdir() if path.is_dir()]


def test_workers_that_see_the_workspace_are_sent_no_pages(cluster, local, tmp_path, sent):
    index_and_fit(make_workspace(tmp_path, PAGES).root, cluster, local)
    assert len(sent) > 5 and max(sent) < 10_000


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a path that differs between processes")
def test_workers_that_do_not_see_the_workspace_are_sent_the_pages(
    cluster, local, tmp_path, sent, monkeypatch
):
    root = make_workspace(tmp_path, PAGES).root
    monkeypatch.chdir(root.parent)
    index_and_fit(f"/proc/self/cwd/{root.name}", cluster, local)
    assert max(sent) > 20_000


def test_pages_that_a_reader_keeps_in_the_log_reach_the_workers(cluster, local, tmp_path):
    ws = make_workspace(tmp_path, dict(list(PAGES.items())[:1]))
    with closing(sqlite3.connect(ws.root / "pages.sqlite", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM pages").fetchall()
        index_and_fit(make_workspace(tmp_path, PAGES).root, cluster, local)


def test_a_cluster_mines_what_one_machine_mines(cluster, tmp_path):
    names = ["Pale Saints", "Cocteau Twins", "Mazzy Star"]
    for number, name in enumerate(names):
        page = {"title": name, "text": f"{name} are a rock band who toured with {names[number - 1]}."}
        (tmp_path / f"{number}.jsonl").write_text(json.dumps(page))
    here, there = (Workspace(tmp_path / name, workers=1) for name in ("here", "there"))
    address, done = cluster.have_workers(2).address, tasks_done(cluster)
    assert there.mine(tmp_path, scheduler=address) == here.mine(tmp_path)
    assert tasks_done(cluster) - done >= 3 * len(names)
    assert [there.pages(name) for name in names] == [here.pages(name) for name in names]
    assert len(there.pages(names[0])) == 2


def test_a_killed_worker_costs_only_its_batch(cluster, local, tmp_path):
    victim = cluster.have_workers(2).workers[0]

    def kill_midway(_label, done, total):
        if 0 < done < total / 2:
            kill(victim)

    ws = make_workspace(tmp_path, PAGES)
    summary = Workspace(ws.root, progress=kill_midway).index(scheduler=cluster.address)
    assert victim.poll() is not None
    assert summary.indexed == 240
    assert same_counts(ws, local)


def test_nannies_with_threads_index_and_fit_as_one_machine_though_a_worker_is_killed(
    cluster, local, tmp_path
):
    client = cluster.start_nannies(2, threads=2).client
    victims = list(client.run(os.getpid).values())[:1]

    def kill_midway(label, done, _total):
        if label == "Indexing pages" and done and victims:
            psutil.Process(victims.pop()).kill()

    try:
        ws = Workspace(make_workspace(tmp_path, PAGES).root, progress=kill_midway)
        assert ws.index(scheduler=cluster.address).indexed == 240 and not victims
        wait_for(lambda: len(client.nthreads()) == 2)  # its nanny has started another
        before = tasks_done(cluster)
        there = ws.fitted().space(scheduler=cluster.address).model
        assert tasks_done(cluster) >= before + 3
    finally:
        cluster.have_workers(0)
    assert same_counts(ws, local)
    assert (there.scores(np.arange(40)) == local.space().model.scores(np.arange(40))).all()


def test_pages_and_results_do_not_pass_through_the_scheduler(cluster):
    def count_bytes():
        from tornado.iostream import IOStream

        def counted(stream, buffer, read=IOStream.read_from_fd):
            IOStream.bytes_read += (size := read(stream, buffer)) or 0
            return size

        if not hasattr(IOStream, "bytes_read"):
            IOStream.bytes_read, IOStream.read_from_fd = 0, counted
        return IOStream.bytes_read

    client = cluster.have_workers(2).client
    with open_workers(None, client) as workers:
        before = client.run_on_scheduler(count_bytes)
        assert list(workers.map(bytes.upper, [b"page" * 2_000_000] * 3)) == [b"PAGE" * 2_000_000] * 3
        assert 0 < client.run_on_scheduler(count_bytes) - before < 1_000_000


def test_a_killed_client_resumes_and_leaves_nothing_on_the_cluster(cluster, local, tmp_path):
    address, output = cluster.have_workers(2).address, tmp_path / "maps.csv"
    grid = "sum,max.none.*.vd.*.COSSIM"
    arguments = ["sweep", "--grid", grid, "-o", output, "--scheduler", address, "-w", local.root]
    local.index()
    before = tasks_done(cluster)
    client = subprocess.run([sys.executable, "-c", DIES_IN_A_SWEEP, local.root, output, grid, address])
    assert client.returncode == 9 and tasks_done(cluster) > before
    assert not output.exists()
    assert command(*arguments).exit_code == 0
    local.sweep(tmp_path / "here.csv", grid=grid)
    assert output.read_text() == (tmp_path / "here.csv").read_text()
    assert plugins(cluster) == []


def test_another_version_on_a_worker_is_named(cluster, local):
    def pretend(version):
        from artistspace.common import code_stamp

        code_stamp.VERSION = version
        code_stamp.code_stamp.cache_clear()

    worker = next(iter(cluster.have_workers(2).client.nthreads()))
    cluster.client.run(pretend, "0.0.1", workers=[worker])
    try:
        with pytest.raises(ArtistspaceError, match=rf"{worker} has artistspace 0\.0\.1"):
            local.index(scheduler=cluster.address)
    finally:
        cluster.have_workers(0)


def test_a_cluster_without_workers_is_refused(cluster, local, monkeypatch):
    monkeypatch.setattr(dask_workers, "CONNECT_SECONDS", 1)
    with pytest.raises(ArtistspaceError, match="no workers"):
        local.index(scheduler=cluster.have_workers(0).client)


def test_losing_every_worker_ends_in_a_message(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(dask_workers, "NO_WORKERS_SECONDS", 0)
    worker, ws = cluster.have_workers(1).workers[0], make_workspace(tmp_path, PAGES)
    with pytest.raises(ArtistspaceError, match="no workers"):
        Workspace(ws.root, progress=lambda _label, done, _total: done and kill(worker)).index(
            scheduler=cluster.client
        )


def test_a_killed_scheduler_ends_in_a_message_and_the_work_goes_on_later(local, tmp_path):
    ws = make_workspace(tmp_path, PAGES)
    with running_cluster(tmp_path / "doomed") as doomed:
        doomed.have_workers(1).client.close()
        watching = Workspace(ws.root, progress=lambda _label, done, _total: done and kill(doomed.scheduler))
        with pytest.raises(ArtistspaceError, match="Lost the scheduler"):
            watching.index(scheduler=doomed.address)
    assert same_counts(ws, local)


def test_an_unreachable_scheduler_is_one_line(local, monkeypatch):
    monkeypatch.setattr(dask_workers, "CONNECT_SECONDS", 1)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = command("index", "--scheduler", f"127.0.0.1:{unheard.getsockname()[1]}", ws=local)
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: No Dask scheduler answers") and result.stderr.count("\n") == 1


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the settings are glibc's")
def test_workers_keep_freed_memory_only_during_our_work(cluster):
    def page_faults():
        import resource

        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        for _ in range(20):
            bytearray(30_000_000)
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    client = cluster.have_workers(1).client
    with open_workers(None, client):
        (during,) = client.run(page_faults).values()
    (after,) = client.run(page_faults).values()
    assert during < after / 4


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_batch_the_size_of_real_pages_draws_no_warning(cluster):
    with open_workers(None, cluster.have_workers(1).client) as workers:
        assert workers.submit(len, bytes(27_000_000)).result() == 27_000_000

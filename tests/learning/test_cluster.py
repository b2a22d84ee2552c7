import os
import platform
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import numpy as np
import pandas as pd
import psutil
import pytest

import tkcore
from tests.analysis.test_choices import write
from tests.forking import process_context
from tkcore.common import cluster
from tkcore.learning.linearise import vectors
from tkcore.patterns import matcher

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    start_method = {"distributed.worker.multiprocessing-method": process_context().get_start_method()}
    with (
        dask.config.set(start_method),
        distributed.LocalCluster(processes=True, **options) as local,
        cluster.connect(local.scheduler_address) as client,
    ):
        yield client


@contextmanager
def losing_a_busy_worker(client):
    client.wait_for_workers(2)
    pids, killed, finished = client.run(lambda: psutil.Process().pid), [], threading.Event()

    def kill_a_busy_worker():
        while not killed and not finished.wait(0.01):
            for address in [address for address, tasks in client.processing().items() if tasks][:1]:
                psutil.Process(pids[address]).kill()
                killed.append(address)

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    try:
        yield
    finally:
        finished.set()
        killer.join()
    assert killed


def test_a_cluster_that_loses_a_busy_worker_gives_the_local_result(questions, client, monkeypatch):
    monkeypatch.setattr(vectors, "_CHUNK", 200)
    local = tkcore.FragmentClassifier(splits=8).fit(questions.trees, questions.labels)
    with losing_a_busy_worker(client):
        remote = tkcore.FragmentClassifier(splits=8).fit(questions.trees, questions.labels, client=client)
    pd.testing.assert_frame_equal(remote.fragments_, local.fragments_)
    np.testing.assert_array_equal(
        remote.decision_function(questions.trees), local.decision_function(questions.trees)
    )


def test_findings_counted_on_a_cluster_that_loses_a_worker_are_the_local_ones(client, tmp_path, monkeypatch):
    monkeypatch.setattr(matcher, "SAMPLE", 300)
    monkeypatch.setattr(matcher, "SHARD", 100)
    bank = tkcore.read(write(tmp_path, "conllu"), label="file.1", view="grammar")
    local = tkcore.Study(bank).findings(top=None)
    with losing_a_busy_worker(client):
        remote = tkcore.Study(bank).findings(top=None, client=client)
    assert len(local) > 2
    pd.testing.assert_frame_equal(remote, local, check_exact=True)


def test_an_input_error_on_a_worker_arrives_whole(client):
    with pytest.raises(tkcore.InputError, match="tree 12: unbalanced"):
        tkcore.FragmentClassifier(splits=2).fit(["(a b)"] * 11 + ["(a"], [0, 1] * 6, client=client)


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(tkcore.InputError, match="no Dask scheduler answers"):
            cluster.connect(f"tcp://127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is told to hand memory back")
def test_a_worker_uses_its_freed_memory_again():
    script = """
import resource
from tkcore.common.resources import keep_freed_memory
def faults():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(50):
        b"x" * 1_000_000
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before
plain = faults()
keep_freed_memory()
assert faults() < plain / 10
"""
    as_in_a_worker = os.environ | {"MALLOC_TRIM_THRESHOLD_": "65536"}
    subprocess.run([sys.executable, "-c", script], env=as_in_a_worker, check=True)

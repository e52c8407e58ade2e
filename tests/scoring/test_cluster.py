"""On a real cluster of two worker processes, which these tests start on loopback."""

import os
import signal
import socket

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import beliefnet as bn
from beliefnet import progress
from beliefnet.cli import main

dd = pytest.importorskip("dask.dataframe")
distributed = pytest.importorskip("distributed")

PATIENCE = 300


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    import dask

    settings = {"distributed.comm.timeouts.connect": "60s", "distributed.worker.profile.enabled": False}
    with (
        dask.config.set(settings),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            memory_limit=None,
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as started,
    ):
        yield started


@pytest.fixture
def client(cluster):
    with distributed.Client(cluster, timeout=PATIENCE) as connected:
        connected.wait_for_workers(2, timeout=PATIENCE)
        yield connected


@pytest.fixture
def frame(people):
    table = people.clone()
    table[2500, "sex"], table[1200, "age"] = "Mael", 390
    return table.to_pandas()


def assert_same_rows(lazy, local):
    assert isinstance(lazy, dd.DataFrame)
    found = lazy.compute()
    assert found.index.equals(local.index)
    assert found.dtypes.equals(lazy.dtypes)
    assert_frame_equal(pl.from_pandas(found), pl.from_pandas(local), check_dtypes=False)


def test_dask_frames_give_the_local_answers(client, frame, people_net):
    frame = frame[(frame.index < 500) | (frame.index >= 1000)]
    lazy = dd.concat([dd.from_pandas(part, npartitions=2) for part in (frame[:0], frame)])  # one is empty
    assert_same_rows(bn.score(people_net, lazy), bn.score(people_net, frame))
    for options in ({"columns": ["sex", "age"]}, {"fill": True}):
        assert_same_rows(bn.predict(people_net, lazy, **options), bn.predict(people_net, frame, **options))
    found, local = bn.evaluate(people_net, lazy), bn.evaluate(people_net, frame)
    assert found.figures == pytest.approx(local.figures)
    assert_frame_equal(found.most_contradictory, local.most_contradictory)
    local = bn.audit(people_net, frame.reset_index(drop=True), refit=True)
    assert_frame_equal(bn.audit(people_net, lazy, refit=True), local)


def test_a_worker_that_dies_on_a_partition_changes_nothing(client, frame, people_net, tmp_path):
    marker, test_process = tmp_path / "died", os.getpid()

    def die_once(part):
        if 2000 in part.index and os.getpid() != test_process and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return part

    lazy = dd.from_pandas(frame, npartitions=8)
    lazy = lazy.map_partitions(die_once, meta=lazy)
    assert_same_rows(bn.score(people_net, lazy), bn.score(people_net, frame))
    marker.unlink()
    client.wait_for_workers(2, timeout=PATIENCE)
    assert bn.evaluate(people_net, lazy).figures == pytest.approx(bn.evaluate(people_net, frame).figures)
    assert marker.exists()


def test_a_worker_killed_while_a_file_streams_changes_nothing(
    client, frame, people_net, tmp_path, small_batches
):
    frame.to_parquet(path := tmp_path / "people.parquet")
    victims = list(client.run(os.getpid).values())[:1]

    def kill_part_way(stage, done, total):
        if stage.endswith("1,875 so far") and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    with progress.listening(kill_part_way):
        found = bn.score(people_net, path, scheduler=client.scheduler.address)
    assert not victims
    assert_frame_equal(found, bn.score(people_net, path))


@pytest.mark.parametrize("verb", [["score"], ["predict", "--fill"], ["evaluate"]])
def test_the_shell_takes_a_scheduler(verb, client, frame, people_net, tmp_path, monkeypatch, small_batches):
    monkeypatch.chdir(tmp_path)
    frame.to_csv("people.csv", index=False)
    bn.save(people_net, "net.json")
    assert main([*verb, "net.json", "people.csv", "-o", "here.parquet"]) == 0
    with distributed.get_task_stream(client) as tasks:
        assert (
            main(
                [
                    *verb,
                    "net.json",
                    "people.csv",
                    "-o",
                    "there.parquet",
                    "--scheduler",
                    client.scheduler.address,
                ]
            )
            == 0
        )
    assert len(tasks.data) > 1
    assert_frame_equal(pl.read_parquet("there.parquet"), pl.read_parquet("here.parquet"))


def test_refusals(frame, people_net, monkeypatch, tmp_path):
    monkeypatch.setattr("beliefnet.analysis.cluster._SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(bn.BeliefnetError, match="Cannot reach"):
            bn.score(people_net, frame, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    with pytest.raises(bn.BeliefnetError, match="to_parquet"):
        bn.score(people_net, dd.from_pandas(frame), output=tmp_path / "scores.csv")
    with pytest.raises(bn.DataError, match="no rows"):
        bn.evaluate(people_net, dd.from_pandas(pd.DataFrame(frame[:0])))

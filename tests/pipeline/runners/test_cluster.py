"""A real Dask scheduler with worker processes, and a real S3 server, all on 127.0.0.1."""

import io
import json
import os
import shutil
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from causemine.extractor.model import SHIPPED
from causemine.pipeline import PipelineError, ReadOptions, build, mine, storage
from causemine.pipeline.run import lock
from causemine.pipeline.run.folder import open_run

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture(scope="module")
def s3_server():
    """Beam's option for it. Whatever misses the option is refused by a socket of ours, and reaches nothing else."""
    moto_server = pytest.importorskip("moto.server")
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        settings = {"ACCESS_KEY_ID": "dummy", "SECRET_ACCESS_KEY": "dummy-secret", "DEFAULT_REGION": "us-east-1"}
        settings |= {"EC2_METADATA_DISABLED": "true", "ENDPOINT_URL": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        for name, value in settings.items():
            patch.setenv(f"AWS_{name}", value)
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
            patch.setenv(name, os.devnull)
        patch.setenv("no_proxy", "127.0.0.1")
        server = moto_server.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        server.start()
        yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        server.stop()


class Bucket:
    def __init__(self, endpoint):
        import boto3

        self.client, self.name = boto3.client("s3", endpoint_url=endpoint), f"test-{uuid.uuid4().hex}"
        self.client.create_bucket(Bucket=self.name)
        self.url, self.options = f"s3://{self.name}", [f"--s3_endpoint_url={endpoint}"]

    def put(self, key, content):
        self.client.put_object(Bucket=self.name, Key=key, Body=content)

    def get(self, key):
        return self.client.get_object(Bucket=self.name, Key=key)["Body"].read()

    def keys(self, prefix):
        listed = self.client.list_objects_v2(Bucket=self.name, Prefix=prefix)
        return [entry["Key"] for entry in listed.get("Contents", [])]

    def table(self, folder):
        return pa.concat_tables(pq.read_table(io.BytesIO(self.get(key))) for key in self.keys(folder)).to_pylist()


@pytest.fixture
def bucket(s3_server):
    return Bucket(s3_server)


@pytest.fixture
def cluster(tmp_path, faulty_reader, wait_until, s3_server):
    distributed = pytest.importorskip("distributed")
    dask, place = [sys.executable, "-m", "dask"], ["--scheduler-file", tmp_path / "scheduler.json"]
    processes = [subprocess.Popen([*dask, "scheduler", "--port", "0", *place, *LOOPBACK], **QUIET)]
    try:
        wait_until(lambda: place[1].exists() and place[1].read_text().endswith("}"))
        address = json.loads(place[1].read_text())["address"]
        worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path / "dask"]
        processes += [subprocess.Popen([*worker, *LOOPBACK], **QUIET) for _ in range(2)]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield ["--runner=DaskRunner", f"--dask_client_address={address}"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_gives_the_local_tables_though_a_worker_is_killed(
    tmp_path, cluster, bucket, write_corpus, faulty_reader, tables, worker_processes
):
    (options, workers), reading = cluster, ReadOptions(format=faulty_reader)
    corpus = [write_corpus(documents=120), write_corpus("small.jsonl", 1, seed=1)]
    mine(corpus, tmp_path / "local", reading=reading, workers=1)

    (fault := Path(f"{corpus[0]}.fault")).write_text("memory")
    try:
        with pytest.raises(PipelineError, match=r"the job stopped: MemoryError: out of it\. Finished"):
            mine(corpus, tmp_path / "dask-run", reading=reading, beam_options=options)
    finally:
        fault.unlink()
    fault.write_text("die once")
    mine(corpus, tmp_path / "dask-run", reading=reading, beam_options=options)
    assert sorted(worker.poll() is None for worker in workers) == [False, True]
    assert tables(tmp_path / "dask-run") == tables(tmp_path / "local")

    # With everything on S3, the workers need no disk of the driver's, not even for a model of the user's own.
    bucket.put("small.jsonl", corpus[1].read_bytes())
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    mine(f"{bucket.url}/small.jsonl", f"{bucket.url}/run", model=model, beam_options=options + bucket.options)
    assert [(edge["cause"], edge["effect"]) for edge in bucket.table("run/edges/")] == [("smoking", "lung cancer")]
    assert not bucket.keys("run/_causemine/models")


def test_inputs_and_run_on_s3(tmp_path, bucket, write_corpus, tables, monkeypatch):
    corpus = write_corpus("corpus/a [1].jsonl.gz")
    bucket.put("corpus/a [1].jsonl.gz", corpus.read_bytes())
    bucket.put("corpus/.hidden", b"")
    bucket.put("corpus-other/b.txt", b"Rain causes floods.")
    run, options = f"{bucket.url}/corpus/run", {"beam_options": bucket.options}
    monkeypatch.setattr("causemine.pipeline.runners.local.CHARACTERS_PER_WORKER", 500)
    mine(f"{bucket.url}/corpus", run, workers=2, **options)
    monkeypatch.undo()
    mine(corpus, tmp_path / "local")
    for name in ("edges", "concepts"):
        assert bucket.table(f"corpus/run/{name}/") == tables(tmp_path / "local")[name]
    assert b"smoking" in bucket.get("corpus/run/graph.ttl")

    units = bucket.keys("corpus/run/_causemine/units")
    grown = mine([f"{bucket.url}/corpus/", f"{bucket.url}/corpus-*/*.txt"], run, **options)
    assert grown.counts["documents"] == 61 and set(units) < set(bucket.keys("corpus/run/_causemine/units"))
    assert build(run, min_confidence=1, **options).counts["claims"] == len(bucket.table("corpus/run/claims/")) == 0
    assert {key.split("/")[3] for key in bucket.keys("corpus/run/_causemine")} == {"lock", "units"}
    assert b"127.0.0.1" not in bucket.get("corpus/run/manifest.json")  # nor any other of Beam's options

    with pytest.raises(PipelineError, match="not a run folder"):
        mine(corpus, f"{bucket.url}/corpus-other", **options)
    with pytest.raises(PipelineError, match="no file matches"):
        mine(f"{bucket.url}/corp", run, **options)
    with pytest.raises(PipelineError, match=r"cannot use s3://no-such-bucket.*NoSuchBucket"):
        mine(corpus, "s3://no-such-bucket/run", **options)


def test_missing_credentials_are_reported_without_retrying(tmp_path, bucket, monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.delenv(name)
    with pytest.raises(PipelineError, match="Unable to locate credentials"):
        mine(bucket.url, tmp_path / "run", beam_options=bucket.options)


def test_a_lease_keeps_a_second_job_out_until_its_holder_is_gone(bucket, monkeypatch):
    storage.use_options(bucket.options)
    run, leases = f"{bucket.url}/run", "run/_causemine/leases"
    with open_run(run, create=True) as held:
        with pytest.raises(PipelineError, match="another job is writing"), open_run(run, create=True):
            pass
        held.check_lock()
        storage.remove(f"{bucket.url}/{key}" for key in bucket.keys(leases))
        with pytest.raises(PipelineError, match="took over"):
            held.check_lock()

    (ended := subprocess.Popen([sys.executable, "-c", ""])).wait()
    bucket.put(f"{leases}/{lock._host()}@{ended.pid}@killed", b"held")
    with open_run(run, create=True):
        assert len(bucket.keys(leases)) == 1

    bucket.put(f"{leases}/elsewhere@1@killed", b"held")
    with pytest.raises(PipelineError, match="from elsewhere"), open_run(run, create=True):
        pass
    monkeypatch.setattr(lock, "LEASE_SECONDS", 0)
    with open_run(run, create=True):
        assert len(bucket.keys(leases)) == 1

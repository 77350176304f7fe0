"""Beam's FnApiRunner with our own worker processes, and with no network port.

As it comes, it serves its workers on every interface without authentication. Here the pipeline's environment stays
the in-process one, for which Beam opens nothing, and workers connect through a socket in a folder of the user's own.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import apache_beam as beam
import grpc
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.portability.api import beam_fn_api_pb2_grpc as services
from apache_beam.runners.portability.fn_api_runner import fn_runner, worker_handlers
from apache_beam.runners.worker.data_plane import BeamFnDataServicer
from apache_beam.utils.thread_pool_executor import shared_unbounded_instance

from causemine.pipeline.runners.pool import Pool

_UNLIMITED = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_send_message_length", -1),
    # Workers send keep-alive pings through a long silent bundle, which gRPC would take for abuse.
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.max_ping_strikes", 0),
]


class LocalJob(fn_runner.ExtendedProvisionInfo):
    """One pipeline on this machine. With no workers, it runs in this process."""

    def __init__(self, pool: Pool | None, workers: int, scratch: str) -> None:
        super().__init__()
        self.pool, self.workers, self._scratch = pool, workers, scratch
        self._handlers: list[_Handler] = []

    def run(self, transform: beam.PTransform, flags: Sequence[str]) -> None:
        overrides = {"direct_running_mode": "in_memory", "direct_num_workers": max(self.workers, 1)}
        pipeline = beam.Pipeline(fn_runner.FnApiRunner(provision_info=self), PipelineOptions(list(flags), **overrides))
        Path(pipeline.local_tempdir).rmdir()  # unused, and a kill would leave it behind
        pipeline | transform
        pipeline.run(test_runner_api=False).wait_until_finish()

    def abandon(self) -> None:
        """Wake the threads that wait for workers that are gone."""
        for handler in self._handlers:
            handler.data_conn.set_inputs(iter(()))
            handler.control_conn.abort(RuntimeError("the workers were stopped"))

    def handlers(self, manager: "_Manager") -> list["_Handler"]:
        if self.pool and not self._handlers:
            server: Any = _Server(manager, f"unix:{mkdtemp(dir=self._scratch)}/beam")
            self._handlers = [_Handler(manager.state_servicer, self, server) for _ in range(self.workers)]
            manager._grpc_server, manager._cached_handlers["pool"] = server, self._handlers  # for it to close
            self.pool.start_workers(server.address, [handler.worker_id for handler in self._handlers])
        return self._handlers


class _Manager(worker_handlers.WorkerHandlerManager):
    """For any job but ours, this is Beam's own."""

    def get_worker_handlers(self, environment_id: str | None, num_workers: int) -> list[Any]:
        job = self._job_provision_info
        if isinstance(job, LocalJob) and job.workers:
            return job.handlers(self)[:num_workers]
        return super().get_worker_handlers(environment_id, num_workers)


fn_runner.WorkerHandlerManager = _Manager  # type: ignore[misc]  # the runner has no argument for it


class _Server:
    """Stands in for Beam's GrpcServer."""

    def __init__(self, manager: Any, address: str) -> None:
        self.address = self.control_port = self.data_port = self.state_port = self.logging_port = address
        self.control_handler, self.data_plane_handler = _Control(manager), _Data()
        self._server = grpc.server(shared_unbounded_instance(), options=_UNLIMITED)
        services.add_BeamFnControlServicer_to_server(self.control_handler, self._server)
        services.add_BeamFnDataServicer_to_server(self.data_plane_handler, self._server)
        services.add_BeamFnStateServicer_to_server(
            worker_handlers.GrpcStateServicer(manager.state_servicer), self._server
        )
        self._server.add_insecure_port(address)
        self._server.start()

    def close(self) -> None:
        self.control_handler.done()
        self._server.stop(5).wait()


class _Handler(worker_handlers.GrpcWorkerHandler):
    def port_from_worker(self, port: Any) -> str:
        return port

    def stop_worker(self) -> None:
        """It ends when its control stream does."""


class _Control(worker_handlers.BeamFnControlServicer):
    def Control(self, responses: Iterable[Any], context: Any) -> Iterator[Any]:
        return super().Control(_until_broken(responses), context)


class _Data(BeamFnDataServicer):
    def Data(self, elements: Iterable[Any], context: Any) -> Iterator[Any]:
        return super().Data(_until_broken(elements), context)


def _until_broken(messages: Iterable[Any]) -> Iterator[Any]:
    """The launcher reports a dead worker. Beam's reading threads would only add tracebacks."""
    with suppress(grpc.RpcError):
        yield from messages

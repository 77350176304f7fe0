"""Beam's FnApiRunner with our own worker processes, and with no network port.

As it comes, it serves its workers on every interface without authentication. Here the pipeline's environment stays
the in-process one, for which Beam opens nothing, and workers connect through a socket in a folder of the user's own.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from tempfile import mkdtemp
from typing import Any

import apache_beam as beam
import grpc
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.portability.api import beam_fn_api_pb2_grpc as services
from apache_beam.runners.portability.fn_api_runner import FnApiRunner, worker_handlers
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


class PooledRunner(FnApiRunner):
    def __init__(self, pool: Pool | None, workers: int, scratch: str) -> None:
        super().__init__()
        self._pool, self._count, self._scratch = pool, workers, scratch
        self._handlers: list[_Handler] = []

    def run_transform(self, transform: beam.PTransform, flags: Sequence[str]) -> None:
        overrides = {"direct_running_mode": "in_memory", "direct_num_workers": max(self._count, 1)}
        pipeline = beam.Pipeline(self, PipelineOptions(list(flags), **overrides))
        pipeline | transform
        pipeline.run(test_runner_api=False).wait_until_finish()

    def abandon(self) -> None:
        """Wake the threads that wait for workers that are gone."""
        for handler in self._handlers:
            handler.data_conn.set_inputs(iter(()))
            handler.control_conn.abort(RuntimeError("the workers were stopped"))

    def _execute_bundle(self, context: Any, *arguments: Any) -> Any:
        if self._pool and self._count and not self._handlers:
            manager = context.worker_handler_manager
            server = manager._grpc_server = _Server(manager, f"unix:{mkdtemp(dir=self._scratch)}/beam")
            self._handlers = [_Handler(manager.state_servicer, None, server) for _ in range(self._count)]
            for environment in context.pipeline_components.environments:
                manager._cached_handlers[environment] = self._handlers
            self._pool.start_workers(server.address, [handler.worker_id for handler in self._handlers])
        return super()._execute_bundle(context, *arguments)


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
    def port_from_worker(self, port: str) -> str:
        return port

    def stop_worker(self) -> None:
        """It ends when its control stream does."""


class _Control(worker_handlers.BeamFnControlServicer):
    def Control(self, responses: Iterator[Any], context: Any) -> Iterator[Any]:
        return super().Control(_until_broken(responses), context)


class _Data(BeamFnDataServicer):
    def Data(self, elements: Iterator[Any], context: Any) -> Iterator[Any]:
        return super().Data(_until_broken(elements), context)


def _until_broken(messages: Iterator[Any]) -> Iterator[Any]:
    """The launcher reports a dead worker. Beam's reading threads would only add tracebacks."""
    with suppress(grpc.RpcError):
        yield from messages

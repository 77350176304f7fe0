"""Serve the explorer's page and its queries to this machine's own browser, and to nothing else."""

import json
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import PurePath
from socketserver import TCPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

from causemine.graph.causal_graph import CausalGraph
from causemine.graph.errors import GraphError
from causemine.graph.explorer.api import QUESTIONS, ask

HOST = "127.0.0.1"
DEFAULT_PORT = 8737  # a steady port keeps bookmarks alive
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Explorer(ThreadingHTTPServer):
    request_queue_size = 64  # a browser asks for all of the page's modules at once

    def __init__(self, graph: CausalGraph, port: int) -> None:
        self.graph = graph
        self.pages = {f"/{page.name}": page for page in (files(__package__) / "static").iterdir()}
        self.pages["/"] = self.pages["/index.html"]
        super().__init__((HOST, port), _Handler)
        self.url = f"http://{HOST}:{self.server_address[1]}/"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would ask DNS for this machine's name


def open_explorer(graph: CausalGraph, port: int | None = None) -> Explorer:
    """A server that is bound, and waits for `serve_forever`."""
    if port is None:
        with suppress(OSError):
            return Explorer(graph, DEFAULT_PORT)
    try:
        return Explorer(graph, port or 0)
    except (OSError, OverflowError) as error:
        raise GraphError(f"port {port} cannot be used ({error}): give another --port, or 0 for any") from None


class _Handler(BaseHTTPRequestHandler):
    server: Explorer

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        question = address.path.removeprefix("/api/")
        # Another name is a web site that has pointed its DNS at this machine. An SSH tunnel may change the port.
        if self.headers.get("Host", "").lower().partition(":")[0] not in (HOST, "localhost"):
            self._send_json(HTTPStatus.FORBIDDEN, {"error": f"the explorer answers only as {self.server.url}"})
        elif page := self.server.pages.get(address.path):
            self._send(HTTPStatus.OK, TYPES.get(PurePath(page.name).suffix, "text/plain"), page.read_bytes())
        elif question not in QUESTIONS:
            self._send_json(HTTPStatus.NOT_FOUND, {"error": "there is no such page"})
        elif self.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
            self._send_json(HTTPStatus.FORBIDDEN, {"error": "only the explorer's own page may query the run"})
        else:
            try:
                self._send_json(HTTPStatus.OK, ask(self.server.graph, question, parse_qs(address.query)))
            except GraphError as error:
                failure = {"error": str(error), "suggestions": getattr(error, "suggestions", [])}
                self._send_json(HTTPStatus.BAD_REQUEST, failure)

    def handle(self) -> None:
        with suppress(ConnectionError):  # the page drops a query when its user has moved on
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _send_json(self, status: HTTPStatus, body: dict[str, Any]) -> None:
        self._send(status, "application/json", json.dumps(body).encode())

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        for name, value in (HEADERS | {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

"""The provider behind HTTP on 127.0.0.1."""

import json
import selectors
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .provider import Provider
from .provider_faults import DROP, STALL, error
from .scripts import script_for


@dataclass(kw_only=True, eq=False)
class StandIn(Provider):
    port: int = 0

    def __enter__(self):
        script_for("")  # built now, or each of the first calls would build it
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        self._server.provider, self._server.connections = self, set()
        self.base_url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        for connection in list(self._server.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        with suppress(ConnectionError):
            super().handle()
        self.server.connections.discard(self.connection)

    def log_message(self, *_):
        pass

    def do_POST(self):
        provider = self.server.provider
        routes = {"/v1/chat/completions": provider.chat, "/v1/embeddings": provider.embeddings}
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not (route := routes.get(self.path.partition("?")[0])):
            return self._send(error(404, f"Invalid URL (POST {self.path})"))
        try:
            body = json.loads(data)
        except ValueError:
            return self._send(error(400, "We could not parse the JSON body of your request."))
        with provider.handling(body, {name.lower(): value for name, value in self.headers.items()}) as call:
            response = route(call)
            call.status = response.status
            wait = None if response is STALL else call.started + provider.seconds(call) - time.monotonic()
            if response is DROP or self._client_leaves(wait):
                self.close_connection = True
                return None
            call.sent = True  # already, so that the record is complete before the client can look at it
        try:
            return self._send(response)
        except ConnectionError:
            call.sent = False
            raise

    def _client_leaves(self, seconds):
        """Waits that long. A waiting client sends nothing, so anything readable is its leaving."""
        with selectors.DefaultSelector() as selector:
            selector.register(self.connection, selectors.EVENT_READ)
            return bool(selector.select(seconds))

    def _send(self, response):
        body = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        for name, value in ({"Content-Type": "application/json"} | response.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

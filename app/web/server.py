"""Serves a site to whoever has its token: not to the machine's other users, nor to another site's scripts."""

import hmac
import secrets
import sys
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from queue import Empty
from socketserver import ThreadingTCPServer
from typing import Any, cast
from urllib.parse import parse_qs

from ...store.errors import Failure
from .site import Site

HOST = "127.0.0.1"
HEARTBEAT_SECONDS = 15  # a write is how a closed tab is noticed
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share a port

    def __init__(self, site: Site, port: int, before_page: Callable[[], None] | None = None) -> None:
        self.site, self.before_page = site, before_page
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise Failure(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from error
        self.port = self.server_address[1]
        self.start = secrets.token_hex(16)  # anyone may know it
        # It is in the address, since a cookie would go to every port.
        self.token = hmac.new(site.secret.encode(), f"{self.port} {self.start}".encode(), "sha256").hexdigest()
        self.url = f"http://{HOST}:{self.port}/?token={self.token}"
        self.tickets: set[str] = set()
        self.hosts = [f"{name}:{self.port}" for name in (HOST, "localhost")]
        self.hosts += [HOST, "localhost"] if self.port == 80 else []

    def one_time_url(self) -> str:
        """To start a browser with: other users can read a command line, but by then this is spent."""
        self.tickets.add(ticket := secrets.token_urlsafe(32))
        return f"http://{HOST}:{self.port}/?ticket={ticket}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # tabs close when they like
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    timeout = 60

    def parse_request(self) -> bool:
        """Every method passes the same guards, known to us or not."""
        if not super().parse_request():
            return False
        if not self._is_ours():
            self._reply(HTTPStatus.FORBIDDEN, "Open the page from the address bar.")
        elif self.command == "GET" and self._spends_ticket():
            self._reply(HTTPStatus.SEE_OTHER, "", {"Location": self._home.url})
        elif not self._has_token():
            advice = "Open the whole address that `stellar-memory ui` printed, with its token."
            self._reply(HTTPStatus.UNAUTHORIZED, advice, {"WWW-Authenticate": f'Bearer realm="{self._home.start}"'})
        elif self.command not in ("GET", "HEAD"):
            self._reply(HTTPStatus.METHOD_NOT_ALLOWED, "This page is read-only.", {"Allow": "GET, HEAD"})
        else:
            return True
        return False

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if path == "/":
            if self._home.before_page:
                self._home.before_page()
            page = self._home.site.page
            policy = f"{page.policy}; frame-ancestors 'none'"
            headers = {"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": policy}
            self._reply(HTTPStatus.OK, page.html, headers)
        elif path == "/steps":
            steps = self._home.site.steps(self._parameter("id"))
            self._reply(HTTPStatus.OK, steps, {"Content-Type": "application/json"})
        elif path == "/events":
            self._begin(HTTPStatus.OK, {"Content-Type": "text/event-stream"})
            if self.command == "GET":
                self._stream()
        else:
            self._reply(HTTPStatus.NOT_FOUND, "The page is at /.")

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not worth a line."""

    @property
    def _home(self) -> Server:
        return cast("Server", self.server)

    def _is_ours(self) -> bool:
        """A foreign Host is a rebound DNS name; a foreign Origin or fetch site is another site's script."""
        host = ",".join(self.headers.get_all("Host", [])).lower()
        return (
            host in self._home.hosts
            and self.headers.get("Origin") in (None, f"http://{host}")
            and self.headers.get("Sec-Fetch-Site") in (None, "none", "same-origin")
        )

    def _has_token(self) -> bool:
        given = self._parameter("token") or self.headers.get("Authorization", "").removeprefix("Bearer ")
        return hmac.compare_digest(given.encode(errors="replace"), self._home.token.encode())

    def _spends_ticket(self) -> bool:
        try:
            self._home.tickets.remove(self._parameter("ticket"))
        except KeyError:
            return False
        return True

    def _parameter(self, name: str) -> str:
        return parse_qs(self.path.partition("?")[2]).get(name, [""])[0]

    def _stream(self) -> None:
        with self._home.site.events() as events:
            name = ""
            while name != "bye":
                try:
                    name, data = events.get(timeout=HEARTBEAT_SECONDS)
                    self.wfile.write(f"event: {name}\ndata: {data}\n\n".encode())
                except Empty:
                    self.wfile.write(b":\n\n")

    def _reply(self, status: HTTPStatus, text: str, headers: dict[str, str] | None = None) -> None:
        body = text.encode()
        self._begin(status, {"Content-Length": str(len(body)), **(headers or {})})
        if self.command != "HEAD":
            self.wfile.write(body)

    def _begin(self, status: HTTPStatus, headers: dict[str, str]) -> None:
        self.send_response(status)
        plain = {"Content-Type": "text/plain; charset=utf-8", "Content-Security-Policy": "default-src 'none'"}
        for name, value in (_HEADERS | plain | headers).items():
            self.send_header(name, value)
        self.end_headers()

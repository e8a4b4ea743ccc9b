"""Streamable HTTP on loopback, for hosts that cannot start a process."""

import hashlib
import hmac
import os
import re
import secrets
import socket
from pathlib import Path

import uvicorn
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from platformdirs import user_state_path
from pydantic import AnyHttpUrl
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ...base.atomic import write_atomically
from ...store.errors import Failure
from ...store.project import Project
from . import NAME
from .server import build_server

HOST = "127.0.0.1"
_NONCE = re.compile(r"[A-Za-z0-9_-]{8,128}")


def token_file(project: Project) -> Path:
    """Outside the repository, which could otherwise bring a token of its own."""
    return user_state_path("stellar-memory") / "tokens" / project.cache.name


def load_token(project: Project) -> str:
    """The project's token, made on first use, and made anew if it is damaged or others could have read it."""
    path = token_file(project)
    if path.is_file() and (os.name != "posix" or not path.stat().st_mode & 0o077):
        kept = path.read_text("ascii", "replace").strip()
        if re.fullmatch(r"[A-Za-z0-9_-]{32,}", kept):
            return kept
    token = secrets.token_urlsafe(32)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # or the new file would get its permissions
    write_atomically(path, token, mode=0o600)
    return token


class _Verifier:
    def __init__(self, token: str) -> None:
        self._token = token.encode()

    async def verify_token(self, token: str) -> AccessToken | None:
        right = hmac.compare_digest(token.encode(), self._token)
        return AccessToken(token=token, client_id=NAME, scopes=[]) if right else None


def http_app(project: Project, token: str, port: int) -> Starlette:
    hosts = [f"{HOST}:{port}", f"localhost:{port}"]
    security = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=[f"http://{host}" for host in hosts])
    headers = TransportSecurityMiddleware(security)
    auth = AuthSettings(issuer_url=AnyHttpUrl(f"http://{HOST}"), resource_server_url=None)
    server = build_server(project, token_verifier=_Verifier(token), auth=auth)

    def sign(text: str) -> str:
        return hmac.new(token.encode(), text.encode(), hashlib.sha256).hexdigest()

    @server.custom_route("/healthz", ["GET"])
    async def healthz(request: Request) -> Response:
        return await headers.validate_request(request) or JSONResponse({"status": "ok"})

    @server.custom_route("/identity", ["GET"])
    async def identity(request: Request) -> Response:
        if refusal := await headers.validate_request(request):
            return refusal
        nonce = request.query_params.get("nonce", "")
        if not _NONCE.fullmatch(nonce):
            return JSONResponse({"error": "Pass ?nonce= with 8 to 128 letters, digits, - or _."}, 400)
        # A stranger on another port could relay `proof` from us, but not a `port_proof` for its own port.
        return JSONResponse({"server": NAME, "proof": sign(nonce), "port_proof": sign(f"{port}:{nonce}")})

    return server.streamable_http_app(stateless_http=True, json_response=True, transport_security=security)


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise Failure(f"Could not listen on {HOST}:{port} ({error.strerror}). Choose another with --port.") from error


def serve(app: Starlette, listener: socket.socket) -> None:
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])

"""The rules that every server keeps: who may ask, and how much they may send."""

import secrets
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wayworks.common.console import say
from wayworks.common.errors import InputError

_OWN_NAMES = ("127.0.0.1", "localhost", "::1")
_COOKIE = "wayworks-token"
_LEAST_TOKEN = 16
_GRACE_S = 2  # for answers under way at Ctrl-C
_HEADERS = {
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(app: FastAPI, *, token: str | None, most_mb: int) -> None:
    """Refuse other sites' pages, bodies over the limit, and anyone without the token.

    With no token, only this machine's own names are answered, so that another site cannot borrow the address.
    """
    app.add_middleware(_Guard, token=token, most_mb=most_mb)


class _Guard:
    """Plain ASGI, which lets a route hear that its client has left."""

    def __init__(self, app: ASGIApp, token: str | None, most_mb: int) -> None:
        self.app, self.token, self.most_mb = app, token, most_mb

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, added = Request(scope), Response(status_code=204, headers=_HEADERS)
        if refusal := _refusal(request, self.token, self.most_mb):
            return await JSONResponse({"message": refusal[1]}, refusal[0], _HEADERS)(scope, receive, send)
        if self.token and request.query_params.get("token") == self.token:
            added.set_cookie(_COOKIE, self.token, httponly=True, samesite="strict")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added.headers)
            await send(message)

        with suppress(ClientDisconnect):  # it left while it was sending, so there is nobody to tell
            await self.app(scope, receive, send_with_headers)
        return None


def serve(
    make_app: Callable[[str | None], FastAPI], *, host: str, port: int, token: str | None, page: str = ""
) -> None:
    """Answer until Ctrl-C. Port 0 takes any that is free."""
    if token is None and host not in _OWN_NAMES:
        raise InputError(
            f"Others could reach {host}, so it needs a token. Set WAYWORKS_TOKEN, or leave out --host."
        )
    if token is not None and not (
        len(token) >= _LEAST_TOKEN and token.isascii() and token.replace("-", "").replace("_", "").isalnum()
    ):
        raise InputError(
            "The token is too easy to guess, or has odd characters. "
            f"Use {_LEAST_TOKEN} or more letters and digits."
        )
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on port {port} of {host} ({error}). Choose another --port."
        ) from error
    with listener:
        # Without this, each kept-alive answer waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        server = uvicorn.Server(
            uvicorn.Config(make_app(token), log_level="warning", timeout_graceful_shutdown=_GRACE_S)
        )
        say(
            f"Open {address}{page}{'?token=YOUR-TOKEN' if token else ''} in your browser. Ctrl-C stops the "
            "server."
        )
        server.run([listener])


def _refusal(request: Request, token: str | None, most_mb: int) -> tuple[int, str] | None:
    headers, host = request.headers, request.headers.get("host", "")
    if token is None and host.rpartition(":")[0].strip("[]") not in _OWN_NAMES and host not in _OWN_NAMES:
        return 403, "This server answers only to this machine's own address."
    if "origin" in headers and headers["origin"].partition("://")[2] != host:
        return 403, "This server answers only to its own page."
    offered = (
        request.query_params.get("token"),
        request.cookies.get(_COOKIE),
        headers.get("authorization", "").removeprefix("Bearer "),
    )
    if token and not any(secrets.compare_digest((each or "").encode(), token.encode()) for each in offered):
        return 401, "This server needs its token. Add ?token=... to the address."
    if "transfer-encoding" in headers:
        return 411, "A request must state its length."
    if int(headers.get("content-length", 0)) > most_mb * 10**6:
        return 413, f"That is over the limit of {most_mb} MB. Export only what you need."
    return None

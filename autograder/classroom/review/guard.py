"""Who gets in: only a browser that was given the token, that asked for this machine, and that is on our own pages."""

import base64
import hashlib
import hmac
import re
import secrets
from functools import cache
from urllib.parse import unquote

from flask import Flask, Response, abort, g, request

from autograder.classroom.pages import render
from autograder.classroom.store.marks import Marker
from autograder.runtime.text import printable

# Any port, since a tunnel may use another. Another name means that some site has pointed its own at this machine.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")
_YEAR = 365 * 24 * 3600
MAX_NAME = 60


def protect(app: Flask, token: str) -> None:
    # Browsers send a cookie to every port of a host, so each server's has a name of its own.
    cookie = f"token-{secrets.token_hex(3)}"

    def is_token(text: str | None) -> bool:
        return hmac.compare_digest((text or "").encode(errors="replace"), token.encode())

    @app.before_request
    def admit() -> None:
        host = request.headers.get("Host", "")
        if not _LOCAL_HOST.fullmatch(host):
            abort(403, "This server answers only to 127.0.0.1 and localhost.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "This request came from another site.")
        if not is_token(request.args.get("token")):
            if not is_token(request.cookies.get(cookie)):
                abort(403, "Open the whole address that autograder review printed, with its token.")
            if request.headers.get("Sec-Fetch-Site") in ("same-site", "cross-site") and request.method != "GET":
                abort(403, "This request came from another site.")
        browser = request.cookies.get("marker", "")[:16] or secrets.token_hex(8)
        name = printable(unquote(request.cookies.get("name", ""))[:MAX_NAME])
        g.marker, g.is_named = Marker(browser, name or f"Marker {browser[:4]}"), bool(name)

    @app.after_request
    def restrict(response: Response) -> Response:
        if "marker" in g:
            remember(response, "marker", g.marker.id)
            response.set_cookie(cookie, token, httponly=True, samesite="Strict")
        response.headers.setdefault("Content-Security-Policy", _policy())
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        return response


def remember(response: Response, name: str, value: str) -> None:
    """For this browser, and for later runs of the server too."""
    response.set_cookie(name, value, max_age=_YEAR, httponly=True, samesite="Lax")


@cache
def _policy() -> str:
    """Should markup ever get past the cleaning, it still can neither run nor fetch anything."""
    report_script = base64.b64encode(hashlib.sha256(render("report.js").encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'self' 'sha256-{report_script}'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )

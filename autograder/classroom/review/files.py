"""Serves students' files by digest, so that an address names nobody, and in no form that can run."""

import subprocess
import sys
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, Response, abort

from autograder.classroom.review.context import ledger
from autograder.classroom.work.files import PICTURES

views = Blueprint("files", __name__)
_PDF_SECONDS = 30


@views.get("/file/<digest>.<extension>")
def stored_file(digest: str, extension: str) -> Response:
    """A picture is shown. Anything else is only ever saved."""
    media_type = PICTURES.get(f".{extension}")
    response = _unchanging(_content(digest), media_type or "application/octet-stream")
    if not media_type:
        response.headers["Content-Disposition"] = "attachment"
    return response


@views.get("/pdf/<digest>")
def pdf_pages(digest: str) -> Response:
    """As one picture. A browser's own viewer would run the document's scripts, and phones have none."""
    return _unchanging(_drawn(_content(digest)) or abort(422, "This PDF cannot be drawn."), "image/jpeg")


@lru_cache(maxsize=16)
def _drawn(document: bytes) -> bytes | None:
    """In a process of its own, which a broken PDF may hang or crash."""
    command = [sys.executable, str(Path(__file__).with_name("draw_pdf.py"))]
    try:
        return subprocess.run(command, input=document, capture_output=True, timeout=_PDF_SECONDS, check=True).stdout
    except subprocess.SubprocessError:
        return None


def _content(digest: str) -> bytes:
    content = ledger().store.content(digest)
    return abort(404) if content is None else content


def _unchanging(content: bytes, media_type: str) -> Response:
    # The sandbox is for an SVG that is opened in a tab of its own.
    policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    headers = {"Content-Security-Policy": policy, "Cache-Control": "private, max-age=3600"}
    return Response(content, mimetype=media_type, headers=headers)

"""Starts the server, and stops it with everything published."""

import contextlib
import gc
import logging
import secrets
import signal
import socket
from pathlib import Path

import click
from werkzeug.serving import make_server

from autograder.classroom.review.app import create_app
from autograder.classroom.review.publisher import Publisher
from autograder.classroom.store.opening import graded_store
from autograder.runtime.errors import UsageError

_LOOPBACK = "127.0.0.1"


def serve(folder: Path, port: int) -> None:
    """With `port` 0, any free one."""
    folder = folder.resolve()
    with graded_store(folder):
        try:
            listener = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            raise UsageError(f"Port {port} cannot be used ({error}). Choose another --port, or give none.") from None
        # While this connection is open, a request's own is spared SQLite's work for the last one to close.
        with listener, contextlib.closing(Publisher(folder)) as publisher:
            _run(folder, listener, publisher)


def _run(folder: Path, listener: socket.socket, publisher: Publisher) -> None:
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # a log of requests would hold the token
    app = create_app(folder, token, publisher.wake)
    server = make_server(_LOOPBACK, port, app, threaded=True, fd=listener.fileno())
    gc.freeze()  # or else a request now and then waits while all that was imported is searched for garbage
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.echo(f"Open http://{_LOOPBACK}:{port}/?token={token}")
    click.echo("Anyone with that address can see and change the grades. Each mark is saved at once. Ctrl-C stops.")
    server.serve_forever()  # returns on Ctrl-C

"""The SQLite file, its tables and its transactions."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from autograder.runtime.errors import UsageError

FILE = ".autograder/class.sqlite"
_FORMAT = 1
_TABLES = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value);
CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE submissions (key TEXT PRIMARY KEY, result BLOB NOT NULL, work BLOB NOT NULL);
CREATE TABLE answers (question TEXT, submission TEXT, digest TEXT, PRIMARY KEY (submission, question)) WITHOUT ROWID;
CREATE TABLE failures (question TEXT, submission TEXT, digest TEXT, PRIMARY KEY (submission, question)) WITHOUT ROWID;
CREATE TABLE students (number INTEGER PRIMARY KEY, place INTEGER, submission TEXT, searchable TEXT, student BLOB);
CREATE TABLE entries (
    kind TEXT, student INTEGER, question TEXT, slot TEXT, value BLOB NOT NULL, action INTEGER NOT NULL,
    PRIMARY KEY (kind, question, student, slot)
) WITHOUT ROWID;
CREATE TABLE actions (number INTEGER PRIMARY KEY, marker TEXT, who TEXT, time TEXT, summary TEXT, undone_by INTEGER,
    undoes INTEGER);
CREATE TABLE changes (action INTEGER, kind TEXT, student INTEGER, question TEXT, slot TEXT, before BLOB,
    before_action INTEGER, after BLOB);
CREATE TABLE holds (question TEXT, digest TEXT, marker TEXT, who TEXT, until REAL, PRIMARY KEY (question, digest));
CREATE INDEX students_by_submission ON students (submission);
CREATE INDEX entries_by_student ON entries (student);
CREATE INDEX changes_by_action ON changes (action);
CREATE INDEX changes_by_student ON changes (student);
CREATE INDEX failures_by_digest ON failures (digest)
"""


def connect(folder: Path) -> sqlite3.Connection:
    """Creates the file if need be. A connection belongs to one thread, and must not be used in a fork."""
    path = folder / FILE
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, timeout=60, isolation_level=None)
    try:
        if _format(database) == 0:
            database.execute("PRAGMA journal_mode = WAL")  # so that reading never waits for writing
            with transaction(database):
                for statement in _TABLES.split(";") if _format(database) == 0 else ():
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {_FORMAT}")
    except sqlite3.OperationalError as error:
        raise _unwritable(folder, error) from None
    except sqlite3.DatabaseError as error:
        raise UsageError(f"{path} cannot be opened: {error}. It holds the marks, so restore it from a copy.") from None
    if _format(database) > _FORMAT:
        raise UsageError(f"{folder} was written by a later release of nn-autograder. Upgrade to open it.")
    return database


@contextlib.contextmanager
def plain_disk_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise _unwritable(folder, error) from error


def _unwritable(folder: Path, error: sqlite3.OperationalError) -> UsageError:
    return UsageError(f"{folder / FILE} cannot be written: {error}. What it held is safe. Make room, and run again.")


@contextlib.contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, and with no other writer between what it reads and what it writes. One may hold another."""
    if database.in_transaction:
        yield
        return
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])

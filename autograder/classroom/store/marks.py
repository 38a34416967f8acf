"""What markers decide. Each action is one transaction, logged with who and when, and can be undone.

Marks, adjustments, comments and rubric items are all entries under a key, so one log and one undo serve them all.
"""

import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from autograder.classroom.store.database import transaction
from autograder.runtime.model.result import total
from autograder.runtime.model.source import Location


class RubricItem(Struct, frozen=True, tag="item"):
    text: str
    points: float  # never negative
    deducts: bool = False


class Mark(Struct, frozen=True, tag="mark"):
    """Rubric items or typed points, never both. With neither, the question still waits."""

    answer: str  # the digest of what was marked
    out_of: float
    items: list[str] = []
    points: float | None = None
    comment: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.items or self.points is not None or self.comment)

    def score(self, rubric: dict[str, RubricItem]) -> float | None:
        """Items that give points add up from 0. If there are only deductions, they come off the full points."""
        chosen = [rubric[item] for item in self.items if item in rubric]
        if not chosen:
            return self.points
        given = [item.points for item in chosen if not item.deducts] or [self.out_of]
        return max(0.0, total([*given, *(-item.points for item in chosen if item.deducts)]))


class PointsChange(Struct, frozen=True, tag="change"):
    """Points added to a question, or taken from it. With 0 points it is a comment on the question."""

    points: float
    reason: str
    checks_gave: float  # when it was made


class LineComment(Struct, frozen=True, tag="comment"):
    location: Location
    code: str  # the line, as it was then
    text: str


Entry = RubricItem | Mark | PointsChange | LineComment
Kind = TypeVar("Kind", RubricItem, Mark, PointsChange, LineComment)
_decode: Callable[[bytes], Any] = msgspec.json.Decoder(Entry).decode
_WHERE_KEY = "kind = ? AND student = ? AND question = ? AND slot = ?"


class Key(NamedTuple):
    kind: str  # the entry's tag
    student: int = 0
    question: str = ""
    slot: str = ""  # tells rubric items apart, and comments


class Marker(NamedTuple):
    id: str  # of their browser
    name: str


class Action(NamedTuple):
    number: int
    marker: str
    who: str
    time: str
    summary: str
    undone_by: int | None
    undoes: int | None


@dataclass
class StudentMarks:
    marks: dict[str, Mark] = field(default_factory=dict)  # by question
    changes: dict[str, PointsChange] = field(default_factory=dict)  # by question
    comments: dict[str, LineComment] = field(default_factory=dict)  # by slot

    def __bool__(self) -> bool:
        return bool(self.marks or self.changes or self.comments)


class Conflict(Exception):
    """Another marker's work would be lost. The message says whose."""


class Marks:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def get(self, key: Key) -> tuple[Any, int]:
        """The entry and the number of the action that made it, or None and 0."""
        row = self.database.execute(f"SELECT value, action FROM entries WHERE {_WHERE_KEY}", key).fetchone()
        return (_decode(row[0]), row[1]) if row else (None, 0)

    def rubric(self, question: str) -> dict[str, RubricItem]:
        """In the order in which the items were added, which gives them their keys."""
        query = "SELECT slot, value FROM entries WHERE kind = 'item' AND question = ? ORDER BY CAST(slot AS INTEGER)"
        return {slot: _decode(value) for slot, value in self.database.execute(query, [question])}

    def of_question(self, kind: type[Kind], question: str) -> dict[int, Kind]:
        """By student."""
        query = "SELECT student, value FROM entries WHERE kind = ? AND question = ?"
        rows = self.database.execute(query, [kind.__struct_config__.tag, question])
        return {student: _decode(value) for student, value in rows}

    def of_student(self, student: int) -> StudentMarks:
        found = StudentMarks()
        query = "SELECT question, slot, value FROM entries WHERE student = ? ORDER BY action"
        for question, slot, value in self.database.execute(query, [student]):
            match entry := _decode(value):
                case Mark():
                    found.marks[question] = entry
                case PointsChange():
                    found.changes[question] = entry
                case LineComment():
                    found.comments[slot] = entry
        return found

    def save(self, marker: Marker, summary: str, entries: dict[Key, Entry | None]) -> int:
        """Set these entries, or with None remove them, as one action. Returns its number."""
        with transaction(self.database):
            action = self._log(marker, summary)
            for key, entry in entries.items():
                self._set(key, None if entry is None else msgspec.json.encode(entry), action, action)
        return action

    def undo(self, marker: Marker, number: int) -> Action:
        """Put back what an action replaced, unless a later one has changed any of it. The log keeps both."""
        with transaction(self.database):
            undone = next(iter(self.actions("number = ? AND undone_by IS NULL AND undoes IS NULL", [number])), None)
            if not undone:
                raise Conflict("That is undone already.")
            action = self._log(marker, f"Undid: {undone.summary}", undoes=number)
            query = "SELECT kind, student, question, slot, before, before_action, after FROM changes WHERE action = ?"
            for *parts, before, before_action, after in self.database.execute(query, [number]).fetchall():
                key = Key(*parts)
                current, made_by = self.get(key)
                if made_by != (number if after else 0):
                    who = self.action(made_by).who if current else "Someone"
                    raise Conflict(f"{who} has changed that since. Undo the later change first.")
                if key.kind == "item" and not before and self.holders(key.question, key.slot):
                    raise Conflict("That rubric item is in use. Edit it, or delete it.")
                self._set(key, before, before_action, action)
            self.database.execute("UPDATE actions SET undone_by = ? WHERE number = ?", [action, number])
        return undone

    def holders(self, question: str, item: str) -> dict[int, Mark]:
        """The marks that have a rubric item, by student."""
        return {student: mark for student, mark in self.of_question(Mark, question).items() if item in mark.items}

    def action(self, number: int) -> Action:
        return self.actions("number = ?", [number])[0]

    def actions(self, where: str = "1", values: Iterable[object] = (), limit: int = 100) -> list[Action]:
        """The latest first. `where` is SQL."""
        query = f"SELECT * FROM actions WHERE {where} ORDER BY number DESC LIMIT ?"
        return [Action(*row) for row in self.database.execute(query, [*values, limit])]

    def last_action(self) -> int:
        return int(self.database.execute("SELECT coalesce(max(number), 0) FROM actions").fetchone()[0])

    def marks_since(self, action: int, question: str) -> dict[int, Mark | None]:
        """What later actions have made of the question's marks, by student."""
        query = "SELECT student, after FROM changes WHERE action > ? AND kind = 'mark' AND question = ? ORDER BY action"
        return {
            student: value and _decode(value) for student, value in self.database.execute(query, [action, question])
        }

    def touched_since(self, action: int) -> set[int]:
        """The students whose feedback later actions may have changed."""
        query = """
            SELECT student FROM changes WHERE action > :action
            UNION SELECT student FROM entries WHERE kind = 'mark'
                AND question IN (SELECT question FROM changes WHERE action > :action AND kind = 'item')"""
        return {student for (student,) in self.database.execute(query, {"action": action})}

    def _log(self, marker: Marker, summary: str, undoes: int | None = None) -> int:
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        row = [*marker, now, summary, undoes]
        return self.database.execute("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, NULL, ?)", row).lastrowid or 0

    def _set(self, key: Key, value: bytes | None, made_by: int, action: int) -> None:
        before = self.database.execute(f"SELECT value, action FROM entries WHERE {_WHERE_KEY}", key).fetchone()
        change = [action, *key, *(before or (None, 0)), value]
        self.database.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", change)
        if value:
            self.database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", [*key, value, made_by])
        else:
            self.database.execute(f"DELETE FROM entries WHERE {_WHERE_KEY}", key)

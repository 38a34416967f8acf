"""The graded class. `grade-class` is its one writer."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from autograder.classroom.failures import failure_digests
from autograder.classroom.store.database import connect, transaction
from autograder.classroom.store.model import Outline, Student, Work
from autograder.runtime.model.result import Result

_encode = msgspec.msgpack.encode
_students = msgspec.msgpack.Decoder(Student)
_results = msgspec.msgpack.Decoder(Result)
_works = msgspec.msgpack.Decoder(Work)
# Letters that Unicode does not take apart into a plain one and an accent.
_PLAIN_LETTERS = str.maketrans(dict(zip("łøđðħı", "loddhi")) | {"æ": "ae", "œ": "oe", "þ": "th"})


def searchable(text: str) -> str:
    """Without case, accents or punctuation, so that "obrien" finds O’Brien. report.js does the same."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return " ".join(re.sub(r"[^\w\s]|[_ʼ]", "", word) for word in re.split(r"[\s,]+", letters))


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.database = folder, connect(folder)

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def fact(self, name: str) -> Any:
        row = self.database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row and row[0]

    def set_fact(self, name: str, value: str | bytes | int) -> None:
        self.database.execute("REPLACE INTO facts VALUES (?, ?)", [name, value])

    @property
    def version(self) -> int:
        """Grows whenever a submission or the class list changes."""
        return int(self.fact("version") or 0)

    @property
    def is_empty(self) -> bool:
        return self.fact("outline") is None

    def outline(self) -> Outline:
        return msgspec.msgpack.decode(self.fact("outline"), type=Outline)

    def students(self, where: str = "1", values: Iterable[object] = ()) -> list[Student]:
        """Those of the last run, in the order of grades.csv. `where` is SQL."""
        query = f"SELECT student FROM students WHERE place IS NOT NULL AND ({where}) ORDER BY place"
        return [_students.decode(data) for (data,) in self.database.execute(query, list(values))]

    def former_students(self) -> list[Student]:
        """Those whom the last run's export did not have. Their marks wait for them."""
        rows = self.database.execute("SELECT student FROM students WHERE place IS NULL")
        return [_students.decode(data) for (data,) in rows]

    def result(self, key: str) -> Result | None:
        row = self.database.execute("SELECT result FROM submissions WHERE key = ?", [key]).fetchone()
        return _results.decode(row[0]) if row else None

    def work(self, key: str) -> Work:
        row = self.database.execute("SELECT work FROM submissions WHERE key = ?", [key]).fetchone()
        return _works.decode(row[0]) if row else Work()

    def answer_digests(self, key: str) -> dict[str, str]:
        return dict(self.database.execute("SELECT question, digest FROM answers WHERE submission = ?", [key]))

    def content(self, digest: str) -> bytes | None:
        row = self.database.execute("SELECT data FROM contents WHERE digest = ?", [digest]).fetchone()
        return row[0] if row else None

    def put_submission(self, key: str, result: Result, work: Work, contents: dict[str, bytes]) -> None:
        """`contents` are those of the work's files, by digest."""
        answers = {question: answer.digest for question, answer in work.answers.items()}
        with transaction(self.database):
            self.remove_submission(key)
            self.database.execute("INSERT INTO submissions VALUES (?, ?, ?)", [key, _encode(result), _encode(work)])
            self.database.executemany("INSERT OR IGNORE INTO contents VALUES (?, ?)", contents.items())
            for table, digests in (("answers", answers), ("failures", failure_digests(result))):
                rows = [(question, key, digest) for question, digest in digests.items()]
                self.database.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", rows)

    def put_result(self, key: str, result: Result) -> None:
        """A fuller account of the same scores, as diagnosis gives."""
        self.database.execute("UPDATE submissions SET result = ? WHERE key = ?", [_encode(result), key])

    def remove_submission(self, key: str) -> None:
        for table, column in (("submissions", "key"), ("answers", "submission"), ("failures", "submission")):
            self.database.execute(f"DELETE FROM {table} WHERE {column} = ?", [key])
        self.set_fact("version", self.version + 1)

    def put_class(self, outline: Outline, students: list[Student]) -> None:
        """Replace the class list. Each student keeps their number, and so their marks."""
        with transaction(self.database):
            known = self.recognise(students)
            (last,) = self.database.execute("SELECT coalesce(max(number), 0) FROM students").fetchone()
            self.database.execute("UPDATE students SET place = NULL")
            for place, student in enumerate(students):
                number = known[student.stem].number if student.stem in known else (last := last + 1)
                words = searchable(f"{student.name} {student.id} {student.email}")
                row = [number, place, student.submission, words, _encode(replace(student, number=number))]
                self.database.execute("REPLACE INTO students VALUES (?, ?, ?, ?, ?)", row)
            self.set_fact("outline", _encode(outline))
            self.set_fact("version", self.version + 1)
            self._drop_unused()

    def recognise(self, students: list[Student]) -> dict[str, Student]:
        """What earlier runs stored of each of `students`, by stem.

        A stem changes when a student submits again on Gradescope, or changes their name. So the rest are matched by
        id, by email and by name, wherever that is unique on both sides and no id says otherwise.
        """
        unmatched = {student.number: student for student in [*self.students(), *self.former_students()]}
        found: dict[str, Student] = {}
        for field in ("stem", "id", "email", "name"):
            old = _by_unique(unmatched.values(), field)
            new = _by_unique((student for student in students if student.stem not in found), field)
            for label in old.keys() & new.keys():
                if field != "name" or not _are_namesakes(old[label], new[label]):
                    found[new[label].stem] = unmatched.pop(old[label].number)
        return found

    def works(self) -> Iterator[tuple[str, Work]]:
        """Every submission's, with its key."""
        return ((key, _works.decode(data)) for key, data in self.database.execute("SELECT key, work FROM submissions"))

    def _drop_unused(self) -> None:
        unused = "SELECT key FROM submissions EXCEPT SELECT submission FROM students WHERE place IS NOT NULL"
        for (key,) in self.database.execute(unused).fetchall():
            self.remove_submission(key)
        used = {file.digest for _, work in self.works() for file in work.files}
        stored = self.database.execute("SELECT digest FROM contents").fetchall()
        self.database.executemany(
            "DELETE FROM contents WHERE digest = ?", [row for row in stored if row[0] not in used]
        )


def _by_unique(students: Iterable[Student], field: str) -> dict[str, Student]:
    labelled = [(getattr(student, field).casefold(), student) for student in students]
    uses = Counter(label for label, _ in labelled)
    return {label: student for label, student in labelled if label and uses[label] == 1}


def _are_namesakes(one: Student, other: Student) -> bool:
    return bool((one.id and other.id) or (one.email and other.email))  # or else these would have matched already

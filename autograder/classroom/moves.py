"""Which scores a run has moved. Marks made in `review` are left out: a regrade never changes those."""

import msgspec
from msgspec.structs import replace

from autograder.classroom.record import Move, Record
from autograder.classroom.store.graded import Store
from autograder.classroom.store.model import Student
from autograder.runtime.model.result import total
from autograder.runtime.text import points


def with_previous_scores(students: list[Student], store: Store) -> list[Student]:
    """From the files that the last finished run published, which a stopped run leaves as they were."""
    known = store.recognise(students)
    found = []
    for student in students:
        stem = known.get(student.stem, student).stem
        try:
            previous = msgspec.json.decode((store.folder / f"results/{stem}.json").read_bytes(), type=Record)
        except (OSError, msgspec.MsgspecError):
            found.append(student)
        else:
            found.append(replace(student, previous_parts=_parts(previous), previous_total=_total(previous)))
    return found


def move_of(student: Student, record: Record) -> Move | None:
    before, now = student.previous_parts, _parts(record)
    if student.previous_total is None or before == now:
        return None
    changed = [name for name in before | now if before.get(name, 0) != now.get(name, 0)]
    return Move(student.previous_total, changed if now else []) if changed or not now else None


def listed_moves(records: list[Record]) -> list[str]:
    """For the terminal."""
    lines = []
    for record in records:
        if move := record.move:
            now = "not graded" if record.so_far is None else f"{points(record.so_far)} ({', '.join(move.changed)})"
            who = f"{record.student} ({record.id})" if record.id else record.student
            lines.append(f"  {who}: {points(move.previous_total)} -> {now}")
    return [f"Scores that moved since the last run: {len(lines)}.", *lines] if lines else []


def _total(record: Record) -> float | None:
    return record.total if record.so_far is None else record.so_far


def _parts(record: Record) -> dict[str, float]:
    if _total(record) is None:
        return {}
    parts = {name: total(check.score for check in record.checks if check.question == name) for name in record.questions}
    return parts | {"late penalty": record.late_penalty, "overrides.csv": record.hand_marked}

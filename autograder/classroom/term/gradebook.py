"""Reads a term's output folders, and writes its gradebook and its import files."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.classroom import import_files
from autograder.classroom.import_files import Column, Grades
from autograder.classroom.settle import Ledger
from autograder.classroom.spreadsheet import Row, for_people
from autograder.classroom.store.model import Outline
from autograder.classroom.store.opening import graded_store
from autograder.classroom.term.join import Enrolled, Entry, join
from autograder.classroom.term.policy import Outcome, Policy, Score
from autograder.classroom.ungraded import has_an_earlier_grade
from autograder.runtime import storage
from autograder.runtime.errors import UsageError
from autograder.runtime.model.result import total
from autograder.runtime.text import listing, points


@dataclass(frozen=True)
class Folder:
    outline: Outline
    entries: list[Entry]


class Line(NamedTuple):
    """One student's row."""

    enrolled: Enrolled
    outcome: Outcome
    unknown: list[str]  # why they have no total yet
    notes: list[str]


def parse_weights(options: Iterable[str]) -> dict[str, float]:
    weights = {}
    for option in options:
        found = re.fullmatch(r"(.+?) *= *(\d{1,9}\.?\d*|\.\d+)%?", option)
        if not found or found[1] in weights:
            raise UsageError(f"--weight {option} is repeated, or is not a name and a number like hw1=20.")
        weights[found[1]] = float(found[2])
    return weights


def write_gradebook(paths: list[Path], out: Path, weights: dict[str, float], policy: Policy) -> list[str]:
    """Returns what to tell the user."""
    folders = _read_folders(paths)
    _refuse(folders, paths, out, weights, policy)
    weights = weights or {name: folder.outline.maximum for name, folder in folders.items()}
    everyone = join({name: folder.entries for name, folder in folders.items()})
    lines = [_line(enrolled, folders, weights, policy) for enrolled in everyone]
    lines.sort(key=lambda line: [label.casefold() for label in _who(line.enrolled, folders)])

    files = {out: for_people(_rows(lines, folders))}
    for name, data in _imports(lines, folders).items():
        files[out.with_name(f"{out.stem}-{name}")] = data
    for path, data in files.items():
        storage.write(path, data)
    said = []
    for line in (line for line in lines if line.unknown):
        name, id, _ = _who(line.enrolled, folders)
        said.append(f"No total for {name}{f' ({id})' if id else ''}. {' '.join(line.unknown)}")
    summary = f"Students: {len(lines)}. With no total, and so in no import file: {len(said)}."
    return [*said, summary, f"Wrote {listing(list(map(str, files)))}."]


def _read_folders(paths: list[Path]) -> dict[str, Folder]:
    """By the assignment's name."""
    folders: dict[str, Folder] = {}
    for path in dict.fromkeys(path.resolve() for path in paths):
        with graded_store(path) as store:
            ledger = Ledger(store)
            entries = [Entry(student, ledger.standing(student).record) for student in store.students()]
        if (name := ledger.outline.name) in folders:
            raise UsageError(f"Two of the folders hold the grades of {name}. Give one for each assignment.")
        folders[name] = Folder(ledger.outline, entries)
    return folders


def _refuse(
    folders: dict[str, Folder], paths: list[Path], out: Path, weights: dict[str, float], policy: Policy
) -> None:
    if weights and weights.keys() != folders.keys():
        example = " ".join(f"--weight {name}={points(weights.get(name, 1))}" for name in folders)
        raise UsageError(f"Give a weight to each assignment and to nothing else, as in: {example}")
    if policy.drop_lowest >= len(folders):
        raise UsageError(f"Dropping {policy.drop_lowest} of {len(folders)} assignments would leave none.")
    if any(out.resolve().is_relative_to(path.resolve()) for path in paths):
        raise UsageError(
            f"{out} is inside an assignment's folder, whose files are grade-class's. Choose another --out."
        )
    for name, folder in folders.items():
        if policy.late_days and any(e.record.late_penalty and not e.student.days_late for e in folder.entries):
            raise UsageError(f"An earlier release graded {name}, and kept no days late. Run grade-class on it again.")


def _line(enrolled: Enrolled, folders: dict[str, Folder], weights: dict[str, float], policy: Policy) -> Line:
    scores, notes = {}, []
    unknown = [enrolled.doubt] if enrolled.doubt else []
    for name, folder in folders.items():
        entry = enrolled.entries.get(name)
        if entry is None and folder.outline.has_roster:
            notes.append(f"{name}: not on its roster, so it does not count.")
        elif entry is None:
            unknown.append(f"{name}: not in its export. Grade it with --roster, to tell a 0 from a late joiner.")
        elif entry.record.total is None:
            waiting = entry.record.waiting
            unknown.append(f"{name}: unmarked ({listing(waiting)})." if waiting else f"{name}: ungraded.")
        else:
            scores[name] = Score(entry.record.total, folder.outline.maximum, weights[name], _refunds(entry, folder))
            if has_an_earlier_grade(entry.student):
                notes.append(f"{name}: ungraded in the last run, so this is an earlier run's grade.")
            elif entry.student.is_absent:
                notes.append(f"{name}: no submission.")
            elif folder.outline.has_roster and not entry.student.is_on_roster:
                notes.append(f"{name}: this work is not matched to anyone on its roster.")
    # What to drop, and where to spend free days, depends on every score.
    outcome = (Policy() if unknown else policy).apply(scores)
    notes += [f"{name}: {days} free late day{'s' * (days > 1)}." for name, days in outcome.free_days.items()]
    notes += [f"{name}: dropped." for name in outcome.dropped]
    return Line(enrolled, outcome, unknown, notes)


def _refunds(entry: Entry, folder: Folder) -> tuple[float, ...]:
    record, outline = entry.record, folder.outline
    earned = total(score or 0 for score in record.questions.values())

    def total_if_late_by(days: int) -> float:
        penalty = outline.maximum * min(100, days * outline.late_percent_per_day) / 100
        return max(0, max(0, earned - penalty) + entry.student.override_points)

    days = min(entry.student.days_late, 366) if record.late_penalty else 0
    return tuple(total_if_late_by(days - free) - total_if_late_by(days) for free in range(1, days + 1))


def _who(enrolled: Enrolled, folders: dict[str, Folder]) -> tuple[str, str, str]:
    """The name, id and email that the last assignment gives, with a roster's preferred."""
    students = [enrolled.entries[name].student for name in reversed(folders) if name in enrolled.entries]
    students.sort(key=lambda student: not student.is_on_roster)
    id, email = (next(filter(None, (getattr(s, field) for s in students)), "") for field in ("id", "email"))
    return students[0].name, id, email


def _rows(lines: list[Line], folders: dict[str, Folder]) -> Iterator[Row]:
    headings = [heading for name in folders for heading in (name, f"{name} available")]
    yield "student", "id", "email", *headings, "total", "points available", "percent", "late days used", "notes"
    for enrolled, outcome, unknown, notes in lines:
        scores = [cell for name, f in folders.items() for cell in (outcome.points.get(name), f.outline.maximum)]
        sums = [outcome.total, outcome.available, _percent(outcome), sum(outcome.free_days.values())]
        yield *_who(enrolled, folders), *scores, *([None] * len(sums) if unknown else sums), " ".join(unknown + notes)


def _percent(outcome: Outcome) -> float | None:
    return math.floor(10_000 * outcome.total / outcome.available + 0.5) / 100 if outcome.available else None


def _imports(lines: list[Line], folders: dict[str, Folder]) -> dict[str, bytes]:
    titles = Counter(folder.outline.title for folder in folders.values())
    columns = [
        Column(folder.outline.title if titles[folder.outline.title] == 1 else name, folder.outline.maximum)
        for name, folder in folders.items()
    ]
    students = []
    for enrolled, outcome, unknown, _ in lines:
        if not unknown:
            name, _, email = _who(enrolled, folders)
            accounts = {kind: id for e in enrolled.entries.values() for kind, id in e.student.accounts.items()}
            students.append(Grades(name, email, accounts, [*map(outcome.points.get, folders), _percent(outcome)]))
    names = {name for folder in folders.values() for name in folder.outline.import_files}
    if import_files.MOODLE_WORKSHEET in names:
        names -= {import_files.MOODLE_WORKSHEET, import_files.MOODLE_COMMENTS}
        names |= {import_files.MOODLE_GRADEBOOK} if any(student.email for student in students) else set()
    return {name: import_files.render(name, [*columns, Column("Term total", 100)], students) for name in sorted(names)}

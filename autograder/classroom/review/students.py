"""The views of one student's work, and of the groups whose code fails in the same way."""

from collections import defaultdict
from typing import NamedTuple

from flask import Blueprint, abort, g, redirect, request
from flask.typing import ResponseReturnValue

from autograder.classroom.failures import failed_checks
from autograder.classroom.feedback import adjustments, old_feedback
from autograder.classroom.review import context
from autograder.classroom.review.context import PAGE_SIZE, alias, ask, ledger, page, points_field, saving, text_field
from autograder.classroom.review.showing import Shower
from autograder.classroom.store.marks import Conflict, Entry, Key, LineComment, PointsChange
from autograder.classroom.store.model import Student
from autograder.classroom.work.code import cells_of, graded_code
from autograder.runtime.model.result import CheckResult, total
from autograder.runtime.model.source import Cell, Location
from autograder.runtime.reports.listings import cell_at, excerpt_for, place_of
from autograder.runtime.reports.summary import signed
from autograder.runtime.text import points, printable

views = Blueprint("students", __name__)
_GROUPS_ON_PAGE = 50
_CHANGES_IN_GROUP = """
    FROM failures JOIN students USING (submission)
    JOIN entries ON kind = 'change' AND entries.question = failures.question AND entries.student = number
    WHERE digest = ? AND place >= 0"""


class FailureGroup(NamedTuple):
    digest: str
    question: str
    size: int
    submission: str  # one of theirs


@views.get("/student/<int:number>")
def student_page(number: int) -> str:
    student, store, marks = context.student_numbered(number), ledger().store, ledger().marks
    standing, work = ledger().standing(student), store.work(student.submission)
    graded = standing.result.graded_files if standing.result else []
    readable = [file for file in work.files if file.digest]
    # The graded files are open. Any other is a click away, so that a large submission stays quick.
    opened = [file for file in readable if file.name == request.args.get("file")]
    opened = opened or [file for file in readable if file.name in graded] or readable[:1]
    failed = [entry for entry in standing.result.checks if not entry.passed] if standing.result else []
    failures, faulty = _placed_failures(failed, graded_code(work.files, graded, store.content) if failed else [])
    comments, stray = _placed_comments(standing.marks.comments, student, [file.name for file in opened])
    touched = "number IN (SELECT action FROM changes WHERE student = ?)"
    return page(
        "student.html",
        standing=standing,
        work=work,
        graded=graded,
        opened=opened,
        show=Shower(store, work.files),
        failures=failures,
        faulty=faulty,
        places={entry.check.id: location for location, entries in failures.items() for entry in entries},
        at=Location,
        comments=comments,
        stray=stray,
        team=[member for member in context.team_of(student) if member != student],
        groups={group.question: group for group in _groups_of(student)},
        versions={name: marks.get(Key("change", number, name))[1] for name in standing.marks.changes},
        adjustments=adjustments(standing),
        old_feedback=old_feedback(work.old_feedback),
        actions=marks.actions(touched, [number], limit=20),
    )


def _placed_failures(
    failed: list[CheckResult], cells: list[Cell]
) -> tuple[dict[Location, list[CheckResult]], set[Location]]:
    """By the line that each is shown at, and those of the lines that are themselves at fault."""
    found = [(entry, place) for entry in failed if (place := place_of(entry, cells))]
    # Hidden checks are not traced to a line. They go with a failure of the same definition that is.
    traced = {entry.subject: cell.location(line) for entry, (cell, line, is_exact) in found if is_exact}
    placed: dict[Location, list[CheckResult]] = defaultdict(list)
    faulty = set()
    for entry, (cell, line, is_exact) in found:
        own = cell.location(line)
        placed[own if is_exact else traced.get(entry.subject, own)].append(entry)
        if is_exact:
            faulty.add(own)
    return dict(placed), faulty


def _placed_comments(
    comments: dict[str, LineComment], student: Student, opened: list[str]
) -> tuple[dict[Location, dict[str, LineComment]], dict[str, LineComment]]:
    """By where their line is now, and apart from those whose line is gone or in a file that is not open."""
    placed: dict[Location, dict[str, LineComment]] = defaultdict(dict)
    stray = {}
    code = {name: _cells_in(student, name) for name in {c.location.file for c in comments.values()} & {*opened}}
    for slot, comment in comments.items():
        was = comment.location
        same = [
            cell.location(number)
            for cell in code.get(was.file, ())
            for number, line in enumerate(cell.text.split("\n"), 1)
            if printable(line, 1000) == comment.code
        ]
        if same:
            placed[min(same, key=lambda now: (now.cell != was.cell, abs(now.line - was.line)))][slot] = comment
        else:
            stray[slot] = comment
    return dict(placed), stray


def _cells_in(student: Student, name: str) -> list[Cell]:
    files = [file for file in ledger().store.work(student.submission).files if file.name == name]
    return [cell for file in files for cell in cells_of(file, ledger().store.content(file.digest) or b"")]


@views.post("/student/<int:number>/comment")
def comment_on_line(number: int) -> ResponseReturnValue:
    with saving():
        student, marks = context.student_numbered(number), ledger().marks
        comment, slot = None, request.form.get("delete") or str(marks.last_action() + 1)
        if "delete" not in request.form:
            line, cell = request.form.get("line", 0, type=int), request.form.get("cell", type=int)
            location = Location(request.form.get("file", ""), line, cell)
            found = cell_at(location, _cells_in(student, location.file))
            if not found or not 0 < line <= found.text.count("\n") + 1 or not text_field("text"):
                abort(400, "A comment needs some text, and a line of the student's code.")
            comment = LineComment(location, printable(found.text.split("\n")[line - 1], 1000), text_field("text"))
        summary = f"{'Commented' if comment else 'Deleted a comment'} on the code of {alias(student)}"
        team = context.team_of(student)
        marks.save(g.marker, summary, {Key("comment", member.number, "", slot): comment for member in team})
    return redirect(f"/student/{number}", 303)


@views.post("/student/<int:number>/adjust/<question>")
def adjust(number: int, question: str) -> ResponseReturnValue:
    with saving():
        student = context.student_numbered(number)
        context.refuse_if_changed(Key("change", number, question))
        _change_points(context.team_of(student), question, student)
    return redirect(f"/student/{number}", 303)


def _change_points(students: list[Student], question: str, example: Student) -> None:
    """As the form says. The checks gave all of `students` what they gave `example`."""
    standing, outline = ledger().standing(example), ledger().outline.questions.get(question)
    if not standing.result or not outline:
        abort(404, "There is no score for that question to adjust.")
    amount, reason = points_field("points") or 0, text_field("reason")
    checked, change = standing.result.question_score(question)[0], None
    if request.form.get("do") != "remove":
        if not reason:
            abort(400, "Give a reason. The student will read it.")
        change = PointsChange(amount, reason, checked)
        score = total([checked, standing.record.marks.get(question) or 0, amount])
        if amount and not 0 <= score <= outline.points:
            ask(f"That makes {points(score)} points, and this question has {points(outline.points)} to give.")
    what = "no adjustment" if not change else f"adjusted by {signed(amount)}" if amount else "a comment"
    whom = alias(example) + (f" and {len(students) - 1} more" if len(students) > 1 else "")
    entries: dict[Key, Entry | None] = {Key("change", student.number, question): change for student in students}
    ledger().marks.save(g.marker, f"{question}: {what} for {whom}", entries)


@views.get("/failures")
def failure_groups() -> str:
    groups = _groups("1", [])
    start = max(0, request.args.get("start", 0, type=int))
    rows = []
    for group in groups[start : start + _GROUPS_ON_PAGE]:
        result = ledger().store.result(group.submission)
        rows += [(group, result, failed_checks(result, group.question))] if result else []
    return page("failures.html", rows=rows, start=start, count=len(groups), page_size=_GROUPS_ON_PAGE)


@views.get("/failures/<digest>")
def failure_group(digest: str) -> str:
    group, members = _group(digest)
    store = ledger().store
    samples = []
    for member in members[:3]:
        result, work = store.result(member.submission), store.work(member.submission)
        assert result
        first = failed_checks(result, group.question)[0]
        cells = graded_code(work.files, result.graded_files, store.content)
        samples.append((member, result, excerpt_for(first, cells)))
    shared, sharing = _sharing_change(group, members)
    start = max(0, request.args.get("start", 0, type=int))
    return page(
        "failure_group.html",
        group=group,
        members=members[start : start + PAGE_SIZE],
        samples=samples,
        failed=failed_checks(samples[0][1], group.question),
        change=shared,
        sharing=len(sharing),
        seen=_last_change(group),
        alias=alias,
        start=start,
        count=len(members),
        page_size=PAGE_SIZE,
    )


@views.post("/failures/<digest>")
def adjust_group(digest: str) -> ResponseReturnValue:
    with saving():
        group, members = _group(digest)
        if (last := _last_change(group)) != request.form.get("seen", 0, type=int) and last:
            raise Conflict(f"{ledger().marks.action(last).who} has just adjusted some of these. Look first.")
        _, sharing = _sharing_change(group, members)
        if not sharing:
            raise Conflict("Each of these students has an adjustment of their own. Change those on their pages.")
        _change_points(sharing, group.question, sharing[0])
    return redirect(f"/failures/{digest}", 303)


def _groups(where: str, values: list[str]) -> list[FailureGroup]:
    """Those of more than one submission, the largest first."""
    query = f"""
        SELECT digest, question, count(*), min(submission) FROM failures JOIN students USING (submission)
        WHERE place >= 0 AND {where} GROUP BY digest HAVING min(submission) != max(submission) ORDER BY 3 DESC, 2, 1"""
    return [FailureGroup(*row) for row in ledger().store.database.execute(query, values)]


def _groups_of(student: Student) -> list[FailureGroup]:
    return _groups("digest IN (SELECT digest FROM failures WHERE submission = ?)", [student.submission])


def _group(digest: str) -> tuple[FailureGroup, list[Student]]:
    groups = _groups("digest = ?", [digest]) or abort(404, "A regrade has broken up that group.")
    members = ledger().store.students("submission IN (SELECT submission FROM failures WHERE digest = ?)", [digest])
    return groups[0], sorted(members, key=alias)


def _sharing_change(group: FailureGroup, members: list[Student]) -> tuple[PointsChange | None, list[Student]]:
    """The group's adjustment, and whom a new one would reach: all but those who were adjusted on their own."""
    changes = ledger().marks.of_question(PointsChange, group.question)
    query = f"{_CHANGES_IN_GROUP} GROUP BY value HAVING min(submission) != max(submission) ORDER BY count(*) DESC"
    row = ledger().store.database.execute(f"SELECT number {query}", [group.digest]).fetchone()
    shared = changes[row[0]] if row else None
    return shared, [member for member in members if changes.get(member.number) in (shared, None)]


def _last_change(group: FailureGroup) -> int:
    return ledger().store.database.execute(f"SELECT max(action) {_CHANGES_IN_GROUP}", [group.digest]).fetchone()[0] or 0

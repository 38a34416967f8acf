"""The page that is sent to a student of the class. It names no marker."""

from markupsafe import Markup
from msgspec.structs import replace

from autograder.classroom.settle import Ledger, Standing
from autograder.classroom.store.marks import Mark, RubricItem
from autograder.classroom.work.code import graded_code
from autograder.runtime.model.result import Adjustment, FaultyLine
from autograder.runtime.reports.pages import feedback_page
from autograder.runtime.reports.summary import Marking, signed


def student_feedback(ledger: Ledger, standing: Standing) -> str:
    student, result, record, marks = standing.student, standing.result, standing.record, standing.marks
    assert result
    work = ledger.store.work(student.submission)
    marked = {name: marks.marks[name] for name in ledger.rubrics if name in marks.marks}
    marking = Marking(
        marks=record.marks,
        reasons={name: _reasons(mark, ledger.rubrics[name]) for name, mark in marked.items()},
        changes={
            name: Adjustment("Adjusted by staff" if change.points else "Comment", change.points, change.reason)
            for name, change in marks.changes.items()
        },
        comments=[FaultyLine(comment.location, comment.code, comment.text) for comment in marks.comments.values()],
        titles={name: question.title for name, question in ledger.outline.questions.items()},
        score=record.so_far,
        old_feedback=old_feedback(work.old_feedback),
    )
    cells = [] if result.passed else graded_code(work.files, result.graded_files, ledger.store.content)
    return feedback_page(replace(result, adjustments=adjustments(standing)), student.name, cells, marking)


def adjustments(standing: Standing) -> list[Adjustment]:
    """The late penalty and the row of overrides.csv, as they count."""
    student, record = standing.student, standing.record
    lines = [replace(penalty, points=record.late_penalty) for penalty in student.late]
    if student.override_points or student.override_comment:
        title = "Marked by hand" if student.override_points else "Comment"
        lines.append(Adjustment(title, record.hand_marked, student.override_comment))
    return lines


def old_feedback(stored: str) -> Markup:
    if not stored:
        return Markup()
    from autograder.classroom.work.markup import clean  # slow to import, and seldom needed

    return Markup('<div class="cause">{}</div>').format(clean(stored))


def _reasons(mark: Mark, rubric: dict[str, RubricItem]) -> str:
    chosen = [item for slot, item in rubric.items() if slot in mark.items]
    lines = [f"{item.text} ({signed(-item.points if item.deducts else item.points)})" for item in chosen]
    return "\n".join([*lines, mark.comment]).strip()

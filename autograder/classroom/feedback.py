"""The page that is sent to a student of the class."""

from msgspec.structs import replace

from autograder.classroom.settle import Ledger, Standing
from autograder.runtime.model.result import Adjustment
from autograder.runtime.reports.pages import feedback_page


def student_feedback(ledger: Ledger, standing: Standing) -> str:
    student, result, record = standing.student, standing.result, standing.record
    assert result
    changes = [replace(penalty, points=record.late_penalty) for penalty in student.late]
    if student.override_points or record.comment:
        title = "Marked by hand" if student.override_points else "Comment"
        changes.append(Adjustment(title, record.hand_marked, record.comment))
    return feedback_page(replace(result, adjustments=changes), student.name)

"""What `grade-class` tells staff at the end of a run."""

from collections.abc import Iterator

from autograder.classroom import gradebooks
from autograder.classroom.exports.hand_in import BLACKBOARD, BRIGHTSPACE
from autograder.classroom.intake import Class
from autograder.classroom.moves import listed_moves
from autograder.classroom.record import Record
from autograder.classroom.store.graded import Store
from autograder.classroom.store.marks import Marks
from autograder.runtime.model.config import Rules
from autograder.runtime.text import listing


def remarks(the_class: Class, records: list[Record], rules: Rules, store: Store) -> Iterator[str]:
    students = store.students()
    absent = [record for student, record in zip(students, records) if student.is_absent and record.total is not None]
    handed_in = [hand_in for hand_in in the_class.hand_ins if not hand_in.is_absent]
    undated = [hand_in for hand_in in handed_in if not (hand_in.submitted and (hand_in.due or rules.due))]
    counts = {
        "On the roster, with no submission": len(absent),
        "Not matched to the roster": bool(the_class.roster) and sum(not student.is_on_roster for student in students),
        "Students who need a look": sum(bool(record.concerns) for record in records),
        "Students who wait for a mark, and so have no total yet": sum(bool(record.waiting) for record in records),
        "Scores that differ from Gradescope's": sum(record.moved_from is not None for record in records),
        "Submissions with no time or due date, and so no late penalty": rules.late_percent_per_day and len(undated),
    }
    yield from (f"{remark}: {count}." for remark, count in counts.items() if count)
    if the_class.platform in (BLACKBOARD, BRIGHTSPACE) and rules.due and rules.late_percent_per_day:
        yield f"Times that name no zone were read in that of the due date, {rules.due.tzname()}."
    yield from listed_moves(records)
    yield from gradebooks.import_remarks(students, records, store.outline())
    marks = Marks(store.database)
    if gone := [student.name for student in store.former_students() if marks.of_student(student.number)]:
        yield f"Not in this export, so their marks are kept aside until they are: {listing(gone)}."

"""The last step: everything that people read, written from the store alone."""

from collections.abc import Collection

import msgspec

from autograder.classroom import gradebooks
from autograder.classroom.feedback import student_feedback
from autograder.classroom.output import Output
from autograder.classroom.record import Record
from autograder.classroom.report import Report
from autograder.classroom.settle import Ledger
from autograder.classroom.similarity import listing as similar
from autograder.classroom.store.graded import Store


def summary_files(import_files: list[str], is_compared: bool) -> list[str]:
    return ["grades.csv", *import_files, *(similar.FILES if is_compared else ()), "report.html"]


def student_files(stem: str) -> list[str]:
    return [f"results/{stem}.json", f"feedback/{stem}.html"]


def publish(store: Store, output: Output, only: Collection[int] | None = None) -> list[Record]:
    """Write the class's files, and the own files of all students or `only` of those with these numbers.

    Those who were marked since the last time are always among them.
    The caller has claimed `output`. Returns the records, without their checks.
    """
    ledger = Ledger(store)
    outline, last_action = ledger.outline, ledger.marks.last_action()
    if only is not None:
        only = {*only, *ledger.marks.touched_since(store.fact("published") or 0)}
    report = Report(outline)
    students = store.students()
    for student in students:
        standing = ledger.standing(student)
        report.add(standing)
        if only is None or student.number in only:
            results, page = student_files(student.stem)
            output.write(results, msgspec.json.encode(standing.record))
            if standing.result:
                output.write(page, student_feedback(ledger, standing).encode(errors="replace"))
    records, pairs = report.records(), similar.listed_pairs(store)
    output.write("grades.csv", gradebooks.grades(records, outline))
    for name, data in (gradebooks.for_import(students, records, outline) | similar.files(pairs, outline.title)).items():
        output.write(name, data)
    output.write("report.html", report.page(pairs).encode(errors="replace"))
    store.set_fact("published", last_action)
    return records

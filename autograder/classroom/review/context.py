"""What every view needs: the request's store, the fields of its form, and a way to answer."""

import contextlib
import math
import re
from collections.abc import Iterator
from pathlib import Path

from flask import abort, current_app, g, request

from autograder.classroom import pages
from autograder.classroom.review.publisher import PROBLEM
from autograder.classroom.settle import Ledger
from autograder.classroom.store.database import transaction
from autograder.classroom.store.graded import Store
from autograder.classroom.store.marks import Conflict, Key
from autograder.classroom.store.model import Student
from autograder.runtime.reports.pages import templates
from autograder.runtime.text import printable

TEMPLATES = templates(Path(__file__).with_name("templates"), pages.FOLDER)
PAGE_SIZE = 100
_MAX_TEXT = 10_000


class Doubt(Exception):
    """Something that is probably a slip. The marker is asked, and may confirm it."""


def ledger() -> Ledger:
    if "ledger" not in g:
        g.ledger = Ledger(Store(current_app.config["FOLDER"]))
    found: Ledger = g.ledger
    return found


def page(template: str, **values: object) -> str:
    own = ledger().marks.actions("marker = ? AND undone_by IS NULL AND undoes IS NULL", [g.marker.id], limit=1)
    return TEMPLATES.get_template(template).render(
        outline=ledger().outline,
        marker=g.marker,
        is_named=g.is_named,
        last_action=next(iter(own), None),
        unpublished=ledger().store.fact(PROBLEM),
        similar_pairs=ledger().store.fact("similar"),
        path=request.path,
        **values,
    )


def student_numbered(number: int) -> Student:
    found = ledger().store.students("number = ?", [min(number, 2**62)])
    return found[0] if found else abort(404, "There is no such student. A regrade may have removed them.")


def team_of(student: Student) -> list[Student]:
    """Those who handed in the same submission, the student included. They are marked together."""
    return ledger().store.students("submission = ?", [student.submission])


def alias(student: Student) -> str:
    """Stands for a name. It is made from the student's number, scrambled, as numbers follow the alphabet."""
    return f"Student {scrambled(student.number):05}"


def scrambled(number: int) -> int:
    return pow(number + 11, 5, 99_989)  # one to one, as 99,989 is prime and 5 does not divide 99,988


@contextlib.contextmanager
def saving() -> Iterator[None]:
    """What is checked inside still holds when the action is saved, whatever other markers do."""
    with transaction(ledger().store.database):
        g.ledger = Ledger(ledger().store)
        yield
    current_app.config["PUBLISH"]()


def refuse_if_changed(key: Key) -> None:
    """The form says which version of the entry its page showed."""
    entry, made_by = ledger().marks.get(key)
    if made_by and made_by != request.form.get("seen", 0, type=int):
        action = ledger().marks.action(made_by)
        raise Conflict(f"{action.who} changed this a moment ago, so yours was not saved. Look at theirs first.")


def ask(question: str) -> None:
    if not request.form.get("confirmed"):
        raise Doubt(question)


def text_field(name: str) -> str:
    text = request.form.get(name, "").replace("\r\n", "\n").strip()
    if len(text) > _MAX_TEXT:
        abort(400, f"That is longer than {_MAX_TEXT} characters. Shorten it.")
    return printable(text)


def points_field(name: str) -> float | None:
    """None if it is empty."""
    text = text_field(name).replace("−", "-").replace(" ", "")
    if not text:
        return None
    if not re.fullmatch(r"[+-]?(\d{1,6}([.,]\d*)?|[.,]\d+)", text, re.A) or re.fullmatch(r"[+-]?[1-9]\d*,\d{3}", text):
        abort(400, f"{text[:20]} is not a plain number. Write it like 2, -1 or 0.5.")
    return round(float(text.replace(",", ".")), 6)


def is_negative(number: float) -> bool:
    """Also for -0."""
    return math.copysign(1, number) < 0

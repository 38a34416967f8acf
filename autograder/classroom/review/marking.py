"""The views for marking one question across the class."""

import re
from collections import Counter
from urllib.parse import quote

from flask import Blueprint, abort, g, redirect, request
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from autograder.classroom.review import context
from autograder.classroom.review.answers import AnswerPile
from autograder.classroom.review.context import PAGE_SIZE, alias, ask, ledger, page, points_field, saving, text_field
from autograder.classroom.review.showing import Shower
from autograder.classroom.store.database import transaction
from autograder.classroom.store.marks import Conflict, Entry, Key, Mark, RubricItem
from autograder.classroom.store.model import Student
from autograder.classroom.work.answers import BLANK
from autograder.runtime.reports.summary import signed
from autograder.runtime.text import points

views = Blueprint("marking", __name__, url_prefix="/mark/<question>")
_REUSABLE = 8  # comments offered for reuse


@views.get("")
def answers(question: str) -> str:
    pile = _pile(question)
    groups = sorted(pile.groups.values(), key=len, reverse=True)
    groups.sort(key=pile.done.issuperset)  # what still needs a marker comes first
    groups.sort(key=pile.flagged.isdisjoint)
    start = max(0, request.args.get("start", 0, type=int))
    shown = groups[start : start + PAGE_SIZE]
    leaders = [next((n for n in group if n not in pile.done), group[0]) for group in shown]
    return page(
        "answers.html",
        pile=pile,
        rows=[(context.student_numbered(leader), group) for leader, group in zip(leaders, shown)],
        label=_label,
        blank=BLANK,
        holders=pile.held_by_others(g.marker),
        start=start,
        count=len(groups),
        page_size=PAGE_SIZE,
        shows_names=_shows_names(),
    )


@views.get("/next")
def next_unmarked(question: str) -> ResponseReturnValue:
    with transaction(ledger().store.database):  # or else an answer could be marked and let go in between
        number = _pile(question).next_for(g.marker, request.args.get("after", type=int))
    return redirect(_address(question, number), 303)


@views.get("/<int:number>")
def answer(question: str, number: int) -> str:
    pile, student = _pile(question, number), context.student_numbered(number)
    work, result = ledger().store.work(student.submission), ledger().store.result(student.submission)
    made_by = ledger().marks.get(Key("mark", number, question))[1]
    comments = Counter(mark.comment for mark in pile.marks.values() if mark.comment)
    return page(
        "answer.html",
        pile=pile,
        student=student,
        name=_label(student),
        answer=work.answers[question],
        show=Shower(ledger().store, work.files),
        checks=[entry for entry in result.checks if entry.check.question == question] if result else [],
        mark=pile.marks.get(number),
        action=ledger().marks.action(made_by) if made_by else None,
        sharing=len(pile.sharing_mark(number)),
        uses=Counter(item for mark in pile.marks.values() for item in mark.items),
        versions={slot: ledger().marks.get(Key("item", 0, question, slot))[1] for slot in pile.rubric},
        comments=[comment for comment, _ in comments.most_common(_REUSABLE)],
        holder=pile.hold(g.marker, number),
        shows_names=_shows_names(),
    )


@views.post("/<int:number>/hold")
def renew_hold(question: str, number: int) -> ResponseReturnValue:
    _pile(question, number).hold(g.marker, number)
    return "", 204


@views.post("/<int:number>")
def save_mark(question: str, number: int) -> ResponseReturnValue:
    with saving():
        pile, student = _pile(question, number), context.student_numbered(number)
        context.refuse_if_changed(Key("mark", number, question))
        if request.form.get("answer") != pile.digests[number]:
            raise Conflict("A regrade has changed this answer, so your mark was not saved. Read it again.")
        mark = _edited(pile, number)
        score = mark.score(pile.rubric)
        if score is not None and not 0 <= score <= mark.out_of and score != pile.score(number):
            ask(f"That makes {points(score)} points, and this question has {points(mark.out_of)} to give.")
        team = [member.number for member in context.team_of(student)]
        group = {*team, *(pile.sharing_mark(number) if request.form.get("group") else ())}
        entry = None if mark.is_empty else mark
        what = "no mark" if score is None else f"{points(score)} of {points(mark.out_of)}"
        whom = alias(student) + (f" and {len(group) - 1} more" if len(group) > 1 else "")
        entries: dict[Key, Entry | None] = {Key("mark", other, question): entry for other in [number, *group]}
        if any(pile.marks.get(other) != entry for other in group):
            ledger().marks.save(g.marker, f"{question}: {what} for {whom}", entries)
    return redirect(_address(question, number), 303)


def _edited(pile: AnswerPile, number: int) -> Mark:
    """The mark as the button that was pressed leaves it."""
    old, out_of = pile.marks.get(number), pile.outline.hand_marked
    mark = Mark(pile.digests[number], out_of, comment=text_field("reuse") or text_field("comment"))
    if old:
        mark = replace(mark, items=old.items, points=old.points)
    if slot := request.form.get("item"):
        if slot not in pile.rubric:
            raise Conflict("That rubric item has been deleted.")
        toggled = [item for item in pile.rubric if (item in mark.items) != (item == slot)]
        return replace(mark, items=toggled, points=None)
    quick = {"full": out_of, "zero": 0.0, "clear": None}
    if request.form.get("do") in quick:
        return replace(mark, items=[], points=quick[request.form["do"]])
    typed = points_field("points")
    return mark if typed is None else replace(mark, items=[], points=typed)


@views.post("/<int:number>/rubric")
def save_item(question: str, number: int) -> ResponseReturnValue:
    """Adds a rubric item, or edits or deletes the one that the form names."""
    with saving():
        pile, marks = _pile(question, number), ledger().marks
        slot = request.form.get("slot") or str(marks.last_action() + 1)
        key = Key("item", 0, question, slot)
        if "slot" in request.form and slot not in pile.rubric:
            raise Conflict("That rubric item has been deleted.")
        context.refuse_if_changed(key)
        holders = marks.holders(question, slot)
        if request.form.get("do") == "delete":
            _delete_item(key, pile.rubric[slot], holders)
        else:
            item = _typed_item(pile, slot, holders)
            worth = signed(-item.points if item.deducts else item.points)
            marks.save(g.marker, f'{question}: rubric item "{item.text}" is {worth}', {key: item})
    return redirect(_address(question, number), 303)


def _typed_item(pile: AnswerPile, slot: str, holders: dict[int, Mark]) -> RubricItem:
    text, amount, out_of = text_field("text"), points_field("points"), pile.outline.hand_marked
    if not text or amount is None:
        abort(400, "A rubric item needs its text and its points: 2 gives two, and -1 takes one from the full points.")
    # A deduction that is edited to 0 has been forgiven. It must not turn into "gives nothing".
    is_forgiven = not amount and slot in pile.rubric and pile.rubric[slot].deducts
    item = RubricItem(text, abs(amount), deducts=is_forgiven or context.is_negative(amount))
    if item.points > out_of:
        ask(f"That item is worth {points(item.points)} points, and this question has {points(out_of)} to give.")
    if over := sum((mark.score(pile.rubric | {slot: item}) or 0) > out_of for mark in holders.values()):
        ask(f"That puts {over} of the marks above the question's {points(out_of)} points.")
    return item


def _delete_item(key: Key, item: RubricItem, holders: dict[int, Mark]) -> None:
    if holders:
        ask(f"Marks that have this item: {len(holders)}. Any that has no other will wait to be marked again.")
    entries: dict[Key, Entry | None] = {key: None}
    for student, mark in holders.items():
        left = replace(mark, items=[slot for slot in mark.items if slot != key.slot])
        entries[Key("mark", student, key.question)] = None if left.is_empty else left
    ledger().marks.save(g.marker, f'{key.question}: deleted the rubric item "{item.text}"', entries)


def page_of(action: int, current: str) -> str:
    """From an answer's page, that of the answer that the action marked. From any other, that same page."""
    query = "SELECT kind, question, student FROM changes WHERE action = ? ORDER BY rowid LIMIT 1"
    kind, question, number = ledger().store.database.execute(query, [action]).fetchone()
    return _address(question, number) if kind == "mark" and re.match(r"/mark/[^/]+/\d", current) else current


def _pile(question: str, number: int | None = None) -> AnswerPile:
    if question not in ledger().outline.hand_marked:
        abort(404, "No question of that name is marked by hand.")
    pile = AnswerPile(ledger(), question)
    if number is not None and number not in pile.digests:
        abort(404, "That student has no graded submission.")
    return pile


def _address(question: str, number: int | None) -> str:
    return f"/mark/{quote(question)}" + ("" if number is None else f"/{number}")


def _shows_names() -> bool:
    return request.cookies.get("names") == "shown"


def _label(student: Student) -> str:
    return student.name if _shows_names() else alias(student)

"""A student's points by question, with what people added to the checks, and where every lost point went."""

from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from autograder.runtime.model.result import Adjustment, FaultyLine, Result, total
from autograder.runtime.model.status import Status
from autograder.runtime.text import points

_MAX_TITLES = 2


@dataclass(frozen=True)
class Marking:
    """What people decided about a submission. The dictionaries are by question."""

    marks: dict[str, float | None] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)  # for those marks
    changes: dict[str, Adjustment] = field(default_factory=dict)
    comments: list[FaultyLine] = field(default_factory=list)
    titles: dict[str, str] = field(default_factory=dict)  # of all the questions, in their order
    score: float | None = None  # with all of this and the result's adjustments
    old_feedback: Markup = Markup()  # in place of failures whose messages were stored only as a page


class QuestionScore(NamedTuple):
    id: str
    title: str
    score: float | None  # None while it waits for a mark
    possible: float
    by_people: list[tuple[str, str]]  # the rows that follow its checks


def signed(value: float) -> str:
    return f"{'−' if value < 0 else '+'}{points(abs(value))}"


def question_scores(result: Result, marking: Marking) -> list[QuestionScore]:
    by_hand = {part.question: part for part in result.hand_marked}
    titles = marking.titles or result.questions | {name: part.title for name, part in by_hand.items()}
    scores = []
    for name, title in titles.items():
        earned, possible = result.question_score(name)
        mark, rows = marking.marks.get(name, None if name in by_hand else 0), []
        if part := by_hand.get(name):
            possible = total([possible, part.points])
            rows.append(("Marked by hand", f"{'–' if mark is None else points(mark)} / {points(part.points)}"))
        if (change := marking.changes.get(name)) and change.points:
            earned += change.points
            rows.append((change.title, signed(change.points)))
        scores.append(QuestionScore(name, title, None if mark is None else total([earned, mark]), possible, rows))
    return scores


def where_points_went(result: Result, marking: Marking) -> list[Adjustment]:
    """Lines whose points lead from full marks to the score. What staff wrote comes first."""
    lines = list(result.adjustments)
    by_hand = {part.question: part.points for part in result.hand_marked}
    for question in question_scores(result, marking):
        earned, possible = result.question_score(question.id)
        if earned != possible:
            why = _failures(result, question.id) or "Bonus."
            lines.append(Adjustment(question.title, total([earned, -possible]), why))
        if question.id in by_hand:
            mark, out_of = marking.marks.get(question.id), by_hand[question.id]
            if mark is None:
                why = f"Not marked yet. A person will give up to {points(out_of)} points."
                lines.append(Adjustment(question.title, 0, why))
            elif mark != out_of or marking.reasons.get(question.id):
                title = f"{question.title}: {points(mark)} of {points(out_of)}, marked by hand"
                lines.append(Adjustment(title, total([mark, -out_of]), marking.reasons.get(question.id, "")))
        if change := marking.changes.get(question.id):
            lines.append(Adjustment(f"{question.title}: {change.title.lower()}", change.points, change.explanation))
    return lines


def _failures(result: Result, question: str) -> str:
    failed = [entry for entry in result.checks if entry.check.question == question and entry.score < entry.check.points]
    if not failed:
        return ""
    if result.problem:
        return "Nothing was graded."
    if all(entry.status is Status.UNFINISHED for entry in failed):
        return "Not written yet."
    titles = [entry.check.title + ("" if entry.check.is_public else " (hidden)") for entry in failed]
    more = f"; and {len(titles) - _MAX_TITLES} more" if len(titles) > _MAX_TITLES else ""
    return f"Fails: {'; '.join(titles[:_MAX_TITLES])}{more}."

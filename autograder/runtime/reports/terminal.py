"""The report as text."""

import os
import sys
import textwrap

from autograder.runtime.model.result import Result
from autograder.runtime.model.status import Status
from autograder.runtime.reports.causes import Cause, causes, explanation, headline, question_remark
from autograder.runtime.text import listing, points, printable

_WIDTH = 100
_BOLD, _RED, _GREEN = "1", "31", "32"


def show(result: Result) -> None:
    colour = sys.stdout.isatty() and os.name == "posix" and not os.environ.get("NO_COLOR")
    encoding = sys.stdout.encoding or "utf-8"
    print(render(result, colour).encode(encoding, errors="replace").decode(encoding))


def render(result: Result, colour: bool = False, most_causes: int | None = None) -> str:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour else text

    found = causes(result)
    unwritten = [cause for cause in found[1:] if _is_unwritten(cause)]
    told = [cause for cause in found if cause not in unwritten][:most_causes]
    blocks = [[paint(f"{printable(result.title)}: {headline(result)}", _BOLD)]]
    if result.problem:
        blocks.append(_wrap(result.problem, ""))
    for number, cause in enumerate(told):
        heading, *details = _tell(cause, "Next" if number else "Fix this first")
        blocks.append([paint(heading, _RED), *details])
    to_write = list(dict.fromkeys([*result.unwritten, *(cause.entries[0].subject for cause in unwritten)]))
    if to_write and to_write != [cause.entries[0].subject for cause in told if _is_unwritten(cause)]:
        blocks.append(_wrap(f"Still to write: {listing(to_write)}.", ""))
    rows = []
    width = max(map(len, [*result.questions, *(change.title for change in result.adjustments)]), default=0)
    for question in () if result.problem else result.questions:
        earned, possible = result.question_score(question)
        entries = [entry for entry in result.checks if entry.check.question == question]
        required = [entry for entry in entries if not entry.check.bonus]
        passed = all(entry.passed or (entry.waits_for and not entry.check.points) for entry in required)
        mark = paint("ok  ", _GREEN) if passed else paint("FAIL", _RED)
        if passed and not possible and not all(entry.passed for entry in required):
            mark = "    "  # too early to say
        nothing = "none public" if result.ungraded_points else "no points"  # its hidden checks may have some
        figures = f"{points(earned):>5} / {points(possible):<3}" if possible or earned else f"{nothing:>11}"
        rows.append(f"  {mark}  {question:<{width}} {figures}  {question_remark(result, question)}".rstrip())
    rows += [
        printable(f"        {c.title:<{width}} {points(c.points):>5}        {c.explanation}")
        for c in result.adjustments
    ]
    remarks = [f"Marked by a person: {part.question}, {points(part.points)} more." for part in result.hand_marked]
    remarks += [f"Note: {note}" for note in result.notes]
    remarks += [
        f"Leaderboard, {e.name}: {e.value if isinstance(e.value, str) else f'{e.value:.4g}'}"
        for e in result.leaderboard
    ]
    remarks += [f"Blocked: {listing(result.blocked)}."] if result.blocked else []
    blocks += [rows, [line for remark in remarks for line in _wrap(remark, "")]]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _is_unwritten(cause: Cause) -> bool:
    return cause.entries[0].status is Status.UNFINISHED and not cause.entries[0].where


def _tell(cause: Cause, lead: str) -> list[str]:
    first = cause.entries[0]
    cost = f"{points(cause.lost)} point{'' if cause.lost == 1 else 's'}"
    if all(entry.check.bonus for entry in cause.entries):
        lead, cost = "For a bonus", f"+{points(cause.missed_bonus)}"
    lines = [line for text in (*explanation(first), cause.also) for line in _wrap(text, "  ")]
    return [printable(f"{lead}: {first.check.title} ({first.check.question}, {cost})"), *lines]


def _wrap(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        printable(text), _WIDTH, initial_indent=indent, subsequent_indent=indent + "  ", break_on_hyphens=False
    )

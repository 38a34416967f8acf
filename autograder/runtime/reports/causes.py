"""What every report says about failures: each cause once, in the order in which to fix them."""

from dataclasses import dataclass

from msgspec.structs import replace

from autograder.runtime.model.result import CheckResult, Result, total
from autograder.runtime.model.status import Status
from autograder.runtime.text import listing, points

_MAX_CASES = 20  # listed for one check


@dataclass(frozen=True)
class Cause:
    entries: list[CheckResult]  # the first one tells it

    @property
    def lost(self) -> float:
        return total(entry.check.points - entry.score for entry in self.entries if not entry.check.bonus)

    @property
    def missed_bonus(self) -> float:
        return total(entry.check.bonus - entry.score for entry in self.entries if entry.check.bonus)

    @property
    def also(self) -> str:
        """The other checks that it fails."""
        titles = [entry.check.title for entry in self.entries[1:]]
        more = f"; and {len(titles) - 3} more" if len(titles) > 3 else ""
        return f"Also fails: {'; '.join(titles[:3])}{more}." if titles else ""


def causes(result: Result) -> list[Cause]:
    failed = [entry for entry in result.checks if not entry.passed and not result.problem]
    # What may only wait for an earlier question is left out, unless that question is not in the report.
    failed = [entry for entry in failed if entry.where or result.questions.keys().isdisjoint(entry.waits_for)]
    failed.sort(key=lambda entry: bool(entry.check.bonus))  # what is asked of everyone comes first
    known: dict[object, object] = {}  # a line or a mistake, for the failures that look like one which has it
    for entry in sorted(failed, key=lambda entry: not entry.where):
        if found := (entry.where.location if entry.where else known.get(entry.mistake, entry.mistake)):
            known.setdefault(_place(entry), found)
            known.setdefault(entry.mistake or found, found)
    groups: dict[object, list[CheckResult]] = {}
    for entry in failed:
        key = entry.where.location if entry.where else known.get(entry.mistake or _place(entry), _place(entry))
        if key not in groups and not entry.check.is_public and (entry.status is Status.WRONG or not entry.subject):
            # A hidden check asks what a public one does, so it seldom has a cause of its own.
            key = next((k for k, others in groups.items() if others[0].check.question == entry.check.question), key)
        # A bonus asks for something more, so its own message and hint are shown, unless its line has been already.
        stands_alone = entry.check.bonus and not (entry.where and key in groups)
        groups.setdefault(("bonus", key) if stands_alone else key, []).append(entry)
    return [Cause(sorted(entries, key=_telling_order)) for entries in groups.values()]


def _telling_order(entry: CheckResult) -> tuple[bool, ...]:
    return bool(entry.check.bonus), not entry.mistake, not entry.where


def _place(entry: CheckResult) -> tuple[str, ...]:
    # An exception is the same wherever it surfaces. A wrong value is known only by the last function called.
    is_local = entry.status is Status.WRONG or not entry.subject
    return entry.subject or entry.message, entry.status, entry.check.question if is_local else ""


def explanation(entry: CheckResult, with_line: bool = True) -> list[str]:
    """Pages show the faulty line in their own way."""
    lines = entry.message.splitlines()
    repeats_line = entry.where and [line.location for line in entry.frames] == [entry.where.location]
    if entry.status is not Status.UNFINISHED and not repeats_line:
        lines += [f"  {line}" for line in entry.frames]
    if entry.where and with_line:
        lines += [f"Look at {entry.where.location}:", f"    {entry.where.code}", entry.where.sentence]
    if entry.hint:
        lines.append(f"Hint: {entry.hint}")
    if entry.waits_for:
        lines.append(f"This builds on {listing(entry.waits_for)}, which fails too. Start there.")
    elif entry.carried and entry.subject:  # or the message says so
        lines.append(f"It also loses points with {correct(entry.carried)}.")
    lines += case_lines(entry)
    if entry.printed:
        lines += ["Your code printed:", *(f"  {line}" for line in entry.printed.splitlines()[:10])]
    return lines


def case_lines(entry: CheckResult) -> list[str]:
    """A parametrized check's cases, one to a line. A message that has been given already is not repeated."""
    failed = [case for case in entry.cases if not case.passed]
    if not entry.cases or entry.status is Status.UNFINISHED:
        return []
    lines = [f"{len(entry.cases) - len(failed)} of {len(entry.cases)} cases pass:"]
    shown = entry.cases if len(entry.cases) <= _MAX_CASES else (failed or entry.cases)[:_MAX_CASES]
    told = {entry.message}
    for case in shown:
        detail = "" if case.passed or case.message in told else f": {' '.join(case.message.split())}"
        lines.append(f"  {'ok  ' if case.passed else 'FAIL'}  {case.label}{detail}")
        told.add(case.message)
    if len(shown) < len(entry.cases):
        lines.append(f"  and {len(entry.cases) - len(shown)} more")
    return lines


def correct(questions: list[str]) -> str:
    is_singular = len(questions) == 1 and not questions[0].endswith("s")
    return f"a correct {questions[0]}" if is_singular else f"correct code for {listing(questions)}"


def headline(result: Result) -> str:
    verb = "is" if result.ungraded_points == 1 else "are"
    hidden = f" in the public checks; {points(result.ungraded_points)} more {verb} hidden"
    return f"{points(result.score)} / {points(result.max_score)} points{hidden if result.ungraded_points else ''}"


def question_remark(result: Result, question: str) -> str:
    entries = [entry for entry in result.checks if entry.check.question == question]
    if carried := list(dict.fromkeys(name for entry in entries for name in entry.carried)):
        return f"graded with {correct(carried)}"
    if waiting := list(dict.fromkeys(name for entry in entries for name in entry.waits_for)):
        return f"fix {listing(waiting)} first"
    if offered := total(entry.check.bonus for entry in entries):
        earned = total(entry.score for entry in entries if entry.check.bonus)
        return f"bonus: {points(earned)} of {points(offered)}"
    return ""


def visible_part(result: Result) -> Result:
    """What a student may see before grades are published."""
    shown = [entry for entry in result.checks if entry.check.visibility == "visible"]
    hidden = total(entry.check.points for entry in result.checks if entry.check.visibility != "visible")
    asked = {entry.check.question for entry in shown}
    questions = {name: title for name, title in result.questions.items() if name in asked}
    return replace(
        result, questions=questions, checks=shown, ungraded_points=hidden, adjustments=[], concerns=[], blocked=[]
    )

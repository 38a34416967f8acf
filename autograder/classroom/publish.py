"""What happens to one submission: grade it unless that is cached, apply the rules, and write its students' files."""

import contextlib
import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from autograder.classroom.exports.read import HandIn, Person
from autograder.classroom.output import Output
from autograder.classroom.overrides import Override
from autograder.classroom.record import CheckScore, Record, file_stem
from autograder.runtime import storage
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.lateness import late_penalty
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Check
from autograder.runtime.model.result import Adjustment, CheckResult, Result, total
from autograder.runtime.model.status import Status
from autograder.runtime.reports.pages import feedback_page
from autograder.runtime.submission.archive import Archive
from autograder.runtime.submission.read import read_members
from autograder.runtime.text import listing, printable

_TROUBLES = {
    Status.TIMEOUT: "timed out",
    Status.CRASH: "crashed",
    Status.MEMORY: "ran out of memory",
    Status.ERROR: "had a fault of ours",
}


@dataclass(frozen=True)
class Marker:
    grader: Grader
    export: Archive
    output: Output
    overrides: dict[Person, Override]

    def mark(self, entry: HandIn, sandbox: Sandbox) -> tuple[str, bool]:
        """Returns the name of its result in the cache, and whether that is new."""
        if entry.kept_tests is not None:
            self._publish(entry, self._kept(entry.kept_tests))
            return "", False
        bundle, result = self.grader.bundle, None
        work = read_members(self.export, entry.members, bundle)
        inputs = repr((bundle.root.name, entry.key, entry.seed, work.cells, work.folder, work.notes, work.problem))
        contents = [(name, hashlib.sha256(data).digest()) for name, data in work.files.items()]
        cached = self.output.cache / hashlib.sha256(f"{inputs}{contents}".encode()).hexdigest()[:32]
        with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
            result = msgspec.msgpack.decode(cached.read_bytes(), type=Result)
        is_new = result is None
        if result is None:
            result = self.grader.grade(work, sandbox, entry.seed, pictures=True)
            result = replace(result, checks=[replace(check, margins=[]) for check in result.checks])
            storage.write(cached, msgspec.msgpack.encode(result))
        self._publish(entry, result)
        return cached.name, is_new

    def fail(self, entry: HandIn, error: Exception) -> None:
        for person in entry.people:
            self._store(entry, person, concerns=[f"Not graded, which is not a zero. The next run retries. {error}"])

    def _kept(self, tests: list[dict[str, Any]]) -> Result:
        config = self.grader.bundle.config
        questions, checks = {name: question.title or name for name, question in config.questions.items()}, []
        if not tests or not all(test["tags"] and test["tags"][0] in questions for test in tests):
            raise ValueError("It was over the limit on attempts. Activate an earlier one on Gradescope, and export.")
        for test in tests:
            question, score, worth = test["tags"][0], float(test["score"]), float(test["max_score"])
            # As hidden checks, these show their title and points and claim no explanation.
            check = Check("", question, test["name"].removeprefix(f"{questions[question]}: "), worth, "hidden", [])
            checks.append(CheckResult(check, score, Status.PASSED if score >= worth else Status.WRONG))
        return Result(config.title, questions, checks, ["This attempt was over the limit: these are your last scores."])

    def _publish(self, entry: HandIn, result: Result) -> None:
        rules = self.grader.bundle.config.rules
        overrides = [self.overrides.get(person, Override()) for person in entry.people]
        due = entry.due or rules.due
        unextended = replace(result, adjustments=late_penalty(rules, result.max_score, entry.submitted, due)).score
        has_moved = entry.platform_score is not None and abs(unextended - entry.platform_score) > 1e-4
        dates = [o.extension if isinstance(o.extension, datetime) else due and due + o.extension for o in overrides]
        late = late_penalty(rules, result.max_score, entry.submitted, max(filter(None, dates), default=None))
        # A deduction takes no more than there is, so that the lines of a page and the columns of a row add up.
        late = [replace(penalty, points=max(penalty.points, 0.0 - result.score)) for penalty in late]
        left = replace(result, adjustments=late).score
        checks = [CheckScore.of(check) for check in result.checks]
        for person, override in zip(entry.people, overrides):
            by_hand = max(override.points, 0.0 - left)
            remark = Adjustment("Marked by hand" if override.points else "Comment", by_hand, override.comment)
            final = replace(result, adjustments=late + ([remark] if override.points or override.comment else []))
            page = feedback_page(final, printable(person.name))
            self.output.write(f"feedback/{file_stem(entry, person)}.html", page.encode(errors="replace"))
            self._store(
                entry,
                person,
                total=final.score,
                questions={question: result.question_score(question)[0] for question in result.questions},
                late_penalty=total(penalty.points for penalty in late),
                hand_marked=by_hand,
                comment=override.comment,
                checks=checks,
                leaderboard={place.name: place.value for place in result.leaderboard},
                concerns=_concerns(result),
                moved_from=entry.platform_score if has_moved else None,
            )

    def _store(self, entry: HandIn, person: Person, concerns: list[str], **fields: Any) -> None:
        name, id, email = map(printable, person)
        concerns = [printable(concern, 600) for concern in (*entry.concerns, *concerns)]
        record = Record(student=name, id=id, email=email, concerns=concerns, **fields)
        self.output.write(f"results/{file_stem(entry, person)}.json", msgspec.json.encode(record))


def _concerns(result: Result) -> list[str]:
    if result.problem:
        return [result.problem]
    found = list(result.concerns)
    if result.blocked:
        found.append(f"Blocked: {listing(result.blocked)}.")
    for status, what in _TROUBLES.items():
        if questions := list(dict.fromkeys(c.check.question for c in result.checks if c.status == status)):
            found.append(f"Checks of {listing(questions)} {what}.")
    return found if found or result.score else [f"No check passed. {result.checks[0].message}"]

"""Grades the grader: tries the checks on solutions whose right score is known."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from autograder.authoring.empty_answers import payments
from autograder.authoring.mutants import Mutant, mutants
from autograder.build.catalogue import CatalogueItem, read_catalogue
from autograder.course.assignment import Assignment
from autograder.course.solution import Solution
from autograder.executors.jobs import JobFailed
from autograder.executors.local import cores, run_jobs
from autograder.runtime.checks.proxy.recording import Recording, recorder, replayer
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.host import transport_to
from autograder.runtime.grading.rehearsal import confined_if_possible
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.loading.mentions import mentions_of, reach
from autograder.runtime.model.bundle import Check
from autograder.runtime.model.result import CheckResult, Margin, Result, total
from autograder.runtime.protocol.calls import read_request
from autograder.runtime.submission.read import Submission, read_submission
from autograder.runtime.text import listing, points

REFERENCE, STUB, EMPTY, ALTERNATIVES, MISTAKES, REPLAY, MUTANTS = GROUPS = (
    "reference gets full marks on every seed",
    "stub gets zero",
    "zeros and made-up losses earn at most a trace",
    "alternatives get full marks",
    "known mistakes lose points once, with their hint",
    "replayed public answers fail the hidden checks",
    "mutants lose points (advice)",
)
_TRACE = 0.02  # of all the points: enough for a check of shapes, or of an answer that really is zero
_MUTANT_SECONDS = 3.0  # a mutant that loops for ever is caught either way


@dataclass
class Verdict:
    problem: str = ""
    margins: list[tuple[str, Margin]] = field(default_factory=list)  # with their questions
    is_advice: bool = False  # the problem does not fail the audit


Trial = tuple[str, Callable[[Sandbox], Verdict]]


class Audit:
    def __init__(self, assignment: Assignment, grader: Grader, seeds: int, mutate: bool) -> None:
        self._assignment, self._grader, self._bundle = assignment, grader, grader.bundle
        solution = Solution(assignment)
        self._reference = Submission.of_source(solution.texts, self._bundle)
        self._order = list(self._bundle.config.questions)
        self._mentions = mentions_of(grader.reference.statements)
        alternatives = sorted(assignment.private.glob("alternatives/[!._]*"))
        self._trials: list[Trial] = [(ALTERNATIVES, partial(self._alternative, path)) for path in alternatives]
        self._trials += [(EMPTY, partial(self._empty_answers, solution))]
        self._trials += [(REFERENCE, partial(self._seed, number)) for number in range(seeds)]
        self._trials += [(STUB, self._stub), (REPLAY, self._replay)]
        self._trials += [
            (MISTAKES, partial(self._mistake, entry)) for entry in read_catalogue(solution, self._bundle.config)
        ]
        self._trials += [(MUTANTS, partial(self._mutant, mutant)) for mutant in (mutants(solution) if mutate else ())]

    def run(self) -> list[tuple[str, Verdict]]:
        """Each trial's group and verdict."""
        new_sandbox, title = partial(confined_if_possible, self._bundle), f"Auditing {self._assignment.name}"
        done = run_jobs(lambda trial, sandbox: trial[1](sandbox), self._trials, new_sandbox, cores(), title)
        return [
            (group, Verdict(f"The audit itself failed: {verdict}") if isinstance(verdict, JobFailed) else verdict)
            for (group, _), verdict in zip(self._trials, done)
        ]

    def _seed(self, number: int, sandbox: Sandbox) -> Verdict:
        checks = [check for check in self._bundle.checks if not (number and check.is_public)]  # those never vary
        result = self._grader.grade(self._reference, sandbox, f"seed {number}", checks=checks)
        margins = [(entry.check.question, margin) for entry in result.checks for margin in entry.margins]
        return Verdict("" if result.passed else f"With seed {number}, the reference {_first_loss(result)}", margins)

    def _stub(self, sandbox: Sandbox) -> Verdict:
        result = self._grader.grade(Submission.of_source(self._bundle.public.stub, self._bundle), sandbox)
        earned = [_name(entry) for entry in result.checks if entry.score]
        return Verdict(f"The stub earns {points(result.score)} points, in {listing(earned)}." if earned else "")

    def _empty_answers(self, solution: Solution, sandbox: Sandbox) -> Verdict:
        paid = payments(solution, self._grader)
        earned = total(payment.points for payment in paid)
        allowed = _TRACE * total(check.points for check in self._bundle.checks)
        if earned <= allowed:
            return Verdict()
        lines = [f"Empty answers earn {points(earned)} points, and at most {points(allowed)} is a trace."]
        for payment in paid:
            name = "hidden " * (not payment.check.is_public) + payment.check.id.rpartition("/")[2]
            lines.append(f"  {name} gives {points(payment.points)} for {payment.answer}.")
        lines.append("Have these checks also compare a value with `reference`, or measure the loss themselves.")
        return Verdict("\n".join(lines))

    def _alternative(self, path: Path, sandbox: Sandbox) -> Verdict:
        result = self._grader.grade(read_submission(path, self._bundle), sandbox, path.name)
        return Verdict("" if result.passed else f"alternatives/{path.name} {_first_loss(result)}")

    def _mistake(self, entry: CatalogueItem, sandbox: Sandbox) -> Verdict:
        known = next(mistake for mistake in self._bundle.public.mistakes if mistake.id == entry.id)
        # Once its own question fails, later ones are graded with the reference, so only earlier ones can still suffer.
        before = self._order[: self._order.index(entry.question)] if entry.question else self._order
        checks = [
            check
            for check in self._bundle.checks
            if (check.question == known.question and check.is_public)
            or (check.question in before and self._may_reach(check, entry.replaces))
        ]
        result = self._grader.grade(replace(self._reference, swaps=[entry.swap]), sandbox, checks=checks)
        lost = {e.check.question for e in result.checks if e.score < e.check.points}
        twins = [
            other.id
            for other in self._bundle.public.mistakes
            if other is not known
            and other.failures.keys() == known.failures.keys()
            and all(seen.matches(other.failures[case]) for case, seen in known.failures.items())
        ]
        if not lost:
            problem = "passes every public check. Add one that catches it."
        elif lost != {known.question}:
            problem = f"also loses points in {listing(sorted(lost - {known.question}))}. Check the questions' order."
        elif any(e.mistake == entry.id for e in result.checks):
            return Verdict()
        elif twins and known.failures:
            problem = f"fails just as {listing(twins)} does. Merge them, or add a check that tells them apart."
        else:
            problem = f"gets no hint, as it hangs, crashes or varies from run to run. It {_first_loss(result)}"
        file = entry.path.relative_to(self._assignment.private).as_posix()
        return Verdict(f"{file}:{entry.line}: {entry.id} {problem}")

    def _may_reach(self, check: Check, definition: str) -> bool:
        root = definition.partition(".")[0]
        return any(root in reach(name, self._mentions) for name in check.uses)

    def _replay(self, sandbox: Sandbox) -> Verdict:
        hidden = [check for check in self._bundle.checks if not check.is_public and check.points]
        if not hidden:
            folder = f"solutions/{self._assignment.name}/checks/"
            if self._assignment.notebook:  # which is to work as its author left it
                advice = f"There are no hidden tests, so replaying pays. Hide some tests, or add checks in {folder}."
                return Verdict(advice, is_advice=True)
            return Verdict(f"There are no hidden checks, so replaying pays. Add some in {folder}.")
        sandbox.start_clock()
        answers: dict[str, list[Recording]] = {question: [] for question in self._order}
        with contextlib.closing(sandbox.host(self._reference)) as host:
            for check in self._bundle.public.checks:
                for case in check.cases:
                    recording: Recording = []
                    self._grader.run_case("", check, case, recorder(transport_to(host), recording))
                    host.end_check()
                    # A check that only reads a constant does not reveal it.
                    if any(read_request(request).operation == "call" for request, _ in recording):
                        answers[check.question].append(recording)

        def is_fooled(check: Check, case: str) -> bool:
            return any(
                self._grader.run_case("", check, case, replayer(seen))[0].passed for seen in answers[check.question]
            )

        fooled = [
            question
            for question in dict.fromkeys(check.question for check in hidden)
            if all(is_fooled(check, case) for check in hidden if check.question == question for case in check.cases)
        ]
        if fooled:
            return Verdict(f"Replayed answers pass the hidden checks of {listing(fooled)}. Draw their inputs from rng.")
        return Verdict()

    def _mutant(self, mutant: Mutant, sandbox: Sandbox) -> Verdict:
        questions = self._bundle.config.questions
        own = [
            name
            for name in self._order
            if {mutant.definition, mutant.definition.partition(".")[0]} & set(questions[name].defines)
        ]
        # Its own question's checks are the likeliest to end the search early.
        checks = sorted(self._bundle.checks, key=lambda check: check.question not in own)
        with contextlib.closing(sandbox.host(Submission.of_source(mutant.source, self._bundle))) as host:
            sandbox.start_clock()
            runs = self._grader.run_alone((check for check in checks if check.points), host, _MUTANT_SECONDS)
            if not all(outcome.passed for _, _, outcome, _ in runs):
                return Verdict()
        place = f"{mutant.file}:{mutant.line}"
        if notebook := self._assignment.notebook:
            place = notebook.place_of(mutant.line)
        return Verdict(f"Survives: {place}, in {mutant.definition}\n{mutant.diff}", is_advice=True)


def _name(entry: CheckResult) -> str:
    return entry.check.id.rpartition("/")[2]


def _first_loss(result: Result) -> str:
    entry = next(entry for entry in result.checks if not entry.passed)
    return f"fails {'hidden ' * (not entry.check.is_public)}{_name(entry)}: {result.problem or entry.message}"

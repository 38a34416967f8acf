"""The one way in which a submission is graded: by check.py, Gradescope, `grade`, `grade-class` and `audit` alike."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from msgspec.structs import replace

from autograder.runtime.checks.execution import Execution, Transport
from autograder.runtime.checks.outcome import Outcome
from autograder.runtime.checks.proxy.imports import proxy_module
from autograder.runtime.checks.proxy.link import connect
from autograder.runtime.checks.proxy.recording import replayer
from autograder.runtime.checks.rng import seed_from
from autograder.runtime.checks.suite import Suite
from autograder.runtime.errors import GraderFault
from autograder.runtime.grading.carry_forward import CheckRunner
from autograder.runtime.grading.choice import TRIAL_SHARE, choose
from autograder.runtime.grading.host import Host, transport_to
from autograder.runtime.grading.notebook_stubs import with_notebook_stubs
from autograder.runtime.grading.our_faults import grade_beyond_doubt, refuse_broken_checks
from autograder.runtime.grading.reference import Reference
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.grading.scoring import score, unscored
from autograder.runtime.model.bundle import Bundle, Check
from autograder.runtime.model.manifest import MANIFEST_FILE, Manifest
from autograder.runtime.model.result import Result
from autograder.runtime.model.source import Swap
from autograder.runtime.submission.read import Submission
from autograder.runtime.submission.several_files import with_absences
from autograder.runtime.worker.client import Stopped

_MIN_REPLY_LIMIT = 8 * 2**20


def student_key(emails: Iterable[str], platform_ids: Iterable[object] = ()) -> str:
    """What seeds a student's or a group's hidden checks: their emails, else their ids on the platform."""
    return ",".join(sorted(email.strip().lower() for email in emails if email) or sorted(map(str, platform_ids)))


class Grader:
    """Collects a bundle's checks once. Only one may be open in a process at a time."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self._manifest = Manifest(bundle.root) if (bundle.root / MANIFEST_FILE).exists() else None  # a draft has none
        self.suite = Suite(bundle.root, bundle.check_folders, proxy_module(bundle), bundle.public.provided)

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *_: object) -> None:
        self.suite.close()

    def grade(
        self,
        submission: Submission,
        sandbox: Sandbox,
        student: str = "",
        *,
        checks: list[Check] | None = None,
        pictures: bool = False,
    ) -> Result:
        """`student` is a `student_key`. `checks` defaults to all of them. Our own failure raises `GraderFault`."""
        checks = self.bundle.checks if checks is None else checks
        if submission.problem:
            return unscored(self.bundle, checks, submission.problem)

        def try_out(reading: Submission) -> Result:
            new_host, is_out_of_time = partial(sandbox.host, reading), sandbox.start_clock(TRIAL_SHARE)
            return self.grade_hosted(new_host, self.bundle.public.checks, is_out_of_time=is_out_of_time)

        def grade_once() -> Result:
            work = choose(submission, try_out)
            new_host = partial(sandbox.host, work)
            result = self.grade_hosted(new_host, checks, student, work.notes, pictures, sandbox.start_clock())
            if not result.passed:
                from autograder.runtime.submission.newer_python import with_python_notice

                result = with_absences(with_python_notice(result, work), work.absent, self.bundle)
                result = with_notebook_stubs(result, work, self.bundle)
            return replace(result, graded_files=work.graded_files, concerns=[*work.concerns, *result.concerns])

        # A student's own run records no grade, so it is not worth a second wait.
        return grade_once() if self.bundle.is_handout else grade_beyond_doubt(grade_once, self._manifest, sandbox)

    def grade_hosted(
        self,
        new_host: Callable[[Iterable[Swap]], Host],
        checks: list[Check],
        student: str = "",
        notes: Iterable[str] = (),
        pictures: bool = False,
        is_out_of_time: Callable[[], bool] = lambda: False,
    ) -> Result:
        runner = CheckRunner(self.bundle, partial(self.run_case, student, joins_lookups=True), new_host, is_out_of_time)
        try:
            runner.run(checks)
        except Stopped as stop:
            return unscored(self.bundle, checks, f"The submission could not be loaded: it {stop.how}.")
        if not self.bundle.is_handout:
            refuse_broken_checks(runner.runs)
        return score(self.bundle, runner.runs, [*notes, *runner.loaded.notes], runner.loaded.blocked, pictures)

    def diagnose(self, result: Result, submission: Submission, sandbox: Sandbox) -> Result:
        """`result` with the faulty lines filled in, and the same scores. It may have been stored in between."""
        if result.passed or result.problem:
            return result
        from autograder.runtime.diagnosis.faulty_line import MOST_SECONDS, Diagnosis  # a passing one never pays

        sandbox.start_clock(min(1, MOST_SECONDS / self.bundle.config.limits.submission_seconds))
        work = submission.as_graded(result.graded_files)
        try:
            diagnosed = Diagnosis(self.bundle, partial(self.run_case, ""), partial(sandbox.host, work)).of(result)
            return with_absences(diagnosed, work.absent, self.bundle)
        except GraderFault:  # the scores are settled, and stand without it
            return result

    def run_case(
        self, student: str, check: Check, case: str, transport: Transport, joins_lookups: bool = False
    ) -> tuple[Outcome, Execution]:
        reference = (
            replayer(self.bundle.public.recordings.get(case, [])) if check.is_public else self.reference.transport()
        )
        execution = blank_execution(self.bundle, check, case, student)

        def run(transport: Transport) -> tuple[Outcome, Execution]:
            return self.suite.run(case, connect(execution, transport, reference, joins_lookups)), execution

        return self.suite.isolated(execution, run, transport)

    def run_alone(
        self, checks: Iterable[Check], host: Host, patience: float | None = None
    ) -> Iterator[tuple[Check, str, Outcome, Execution]]:
        """Each case in turn, with no score and no error carried forward. `patience` limits each call."""
        for check in checks:
            for case in check.cases:
                outcome, execution = self.run_case("", check, case, transport_to(host, patience))
                host.end_check()
                yield check, case, outcome, execution

    @cached_property
    def reference(self) -> Reference:
        return Reference(self.bundle)


def blank_execution(bundle: Bundle, check: Check, case: str, student: str = "") -> Execution:
    folders = bundle.data_folders[1:] if check.is_public else bundle.data_folders
    seed = seed_from(case, "" if check.is_public else student)
    # Comparing a value takes several times its size, which a huge wrong answer must not cost the grader.
    max_reply = max(_MIN_REPLY_LIMIT, 8 * check.largest_reply) if check.largest_reply else math.inf
    execution = Execution(seed, folders, bundle.public.exceptions, bundle.public.names, check.uses_operators, max_reply)
    execution.may_keep_state, execution.copied = check.may_keep_state, check.copied
    execution.stop = bundle.stop_of(check)
    return execution

"""Runs one submission's checks, and carries its errors forward so that each costs points once.

A case that fails after an earlier question did is run again, with the reference's code for that question in place of
the student's. It keeps the better result, unless `second_guess` shows that the correction was not the reason for it.
"""

import contextlib
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from autograder.runtime.grading import second_guess
from autograder.runtime.grading.case_runner import CaseRunner, Run, RunCase
from autograder.runtime.grading.dependencies import Dependencies
from autograder.runtime.grading.host import Host
from autograder.runtime.model.bundle import VISIBILITIES, Bundle, Check
from autograder.runtime.model.source import Swap
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.messages import Loaded


class CheckRunner:
    """Grades one submission. `new_host` loads it, with the given definitions swapped in."""

    def __init__(
        self,
        bundle: Bundle,
        run_case: RunCase,
        new_host: Callable[[Iterable[Swap]], Host],
        is_out_of_time: Callable[[], bool],
    ) -> None:
        self.runs: list[Run] = []
        self.loaded = Loaded()
        self._bundle, self._run_case, self._new_host = bundle, run_case, new_host
        self._is_out_of_time = is_out_of_time
        self._dependencies = Dependencies(bundle.config, {})
        self._swapped: tuple[list[Swap], Host] | None = None  # the host of the latest reruns, with its swaps

    def run(self, checks: list[Check]) -> None:
        """Raises `Stopped` if the submission cannot be loaded at all."""
        with contextlib.closing(self._new_host(())) as host:
            host.load()
            self.loaded = host.loaded
            self._dependencies = Dependencies(self._bundle.config, host.loaded.mentions)
            runner = self._case_runner(host)
            # Whatever a student sees early is settled before any check that they see later has run.
            for visibility in VISIBILITIES:
                due = [check for check in checks if check.visibility == visibility]
                runs = [runner.run(check, case) for check in due for case in check.cases]
                self.runs += runs
                if visibility == "visible":  # a notebook has loaded further by now, and has seen nothing hidden
                    self.loaded = host.loaded
                try:
                    self._carry_forward(runs, host)
                finally:
                    self._close_swapped()  # it holds solution code

    def _carry_forward(self, new_runs: list[Run], own_host: Host) -> None:
        failed_questions: list[str] = []
        for name, question in self._bundle.config.questions.items():
            failures = [run for run in new_runs if run.check.question == name and run.credit < 1]
            if failures and failed_questions:
                self._reconsider(failures, failed_questions, own_host)
            still_fails = any(run.check.question == name and run.credit < 1 for run in self.runs)
            if still_fails and question.defines:
                failed_questions.append(name)

    def _reconsider(self, failures: list[Run], failed_questions: list[str], own_host: Host) -> None:
        """Rerun those of one question's `failures` that `failed_questions` may have caused."""
        failures = [run for run in failures if not self._is_unwritten(run)]
        for run in failures:
            run.waits_for = self._dependencies.reached_by(run.execution.names_used, failed_questions)
        deserving = [run for run in failures if _deserves_rerun(run)]
        if not deserving or self._bundle.is_handout:  # a handout has no solution to correct with
            return
        own_host.close()  # only one host may be loaded at a time
        corrections = [swap for question in failed_questions for swap in self._bundle.private.corrections[question]]
        reruns, loaded = self._run_again(deserving, corrections)
        guesses = self._find_second_guesses(reruns, failed_questions, corrections, loaded)
        for run, rerun in reruns.items():
            if run in guesses:
                run.guessed_again = True
            else:
                run.rerun = rerun.outcome
                has_gained = rerun.credit > run.outcome.credit
                run.carried = run.waits_for or (list(failed_questions) if has_gained else [])
            run.waits_for = []

    def _find_second_guesses(
        self, reruns: dict[Run, Run], corrected: list[str], corrections: list[Swap], loaded: Loaded
    ) -> list[Run]:
        # Only a wrong answer uses up a guess: an exception or a time-out gave none.
        improved = [run for run in reruns if run.outcome.status is Status.WRONG and reruns[run].credit > run.credit]
        guesses = [run for run in improved if second_guess.changes_an_answer(run, reruns[run])]
        # Where the reference builds on the corrected code, every solution runs it, and a decoy would show nothing.
        unexpected = [run for run in improved if run not in guesses and set(corrected).isdisjoint(run.check.builds_on)]
        if unexpected:
            controls, control_loaded = self._run_again(unexpected, list(map(second_guess.decoy, corrections)))
            if control_loaded == loaded:  # or else the top-level code uses what was corrected
                guesses += [run for run in unexpected if controls[run].credit >= reruns[run].credit]
        return guesses

    def _run_again(self, runs: list[Run], swaps: list[Swap]) -> tuple[dict[Run, Run], Loaded]:
        """One question after another may need the same swaps, and loading can take a minute, so the host is kept."""
        if not self._swapped or self._swapped[0] != swaps:
            self._close_swapped()
            self._swapped = swaps, self._new_host(swaps)
        host = self._swapped[1]
        runner = self._case_runner(host)  # a new one, since the corrections may have cured any hang so far
        reruns = {run: runner.run(run.check, run.case) for run in runs}
        return reruns, replace(host.loaded, blocked=[])  # which earlier checks may have added to

    def _close_swapped(self) -> None:
        if self._swapped:
            self._swapped[1].close()
            self._swapped = None

    def _case_runner(self, host: Host) -> CaseRunner:
        return CaseRunner(host, self._run_case, self._dependencies, self._bundle.config.limits, self._is_out_of_time)

    def _is_unwritten(self, run: Run) -> bool:
        """Whether its own question's definition is missing, which no correction can mend."""
        if run.outcome.status not in (Status.UNFINISHED, Status.MISSING):
            return False
        return self._dependencies.is_defined_by(run.check.question, run.outcome.subject)


def _deserves_rerun(run: Run) -> bool:
    """Whether correct code for an earlier question could turn this failure into points."""
    if not run.check.worth or not run.check.needs_own_work:
        return False
    # Waiting out a hang again is worthwhile only if corrected code is on its path.
    return run.outcome.status is not Status.TIMEOUT or bool(run.waits_for)

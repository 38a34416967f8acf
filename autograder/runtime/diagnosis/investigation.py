"""Goes through the failing questions in order, and gives each failure the line that it comes from.

A repair that is found stays in place, so that the faults behind it show one after another, each with its own message.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from autograder.runtime.checks.failure import Failure
from autograder.runtime.diagnosis import arrays, orders
from autograder.runtime.diagnosis.known_mistakes import recognise
from autograder.runtime.diagnosis.repairs import LIGHT_LINES, Passing, Repair, find_repair
from autograder.runtime.diagnosis.session import Session, Trial
from autograder.runtime.diagnosis.telling import WRONG_CALL, told
from autograder.runtime.model.bundle import Bundle, Check
from autograder.runtime.model.result import CheckResult, FaultyLine
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.calls import read_reply
from autograder.runtime.text import listing

_HEAVY_LINES = 40_000  # for a check that fails by itself, which gets one look however much it trains
_SEARCH_STEPS = 400_000  # for one fault
_RESERVE_STEPS = 60_000  # of the budget, for confirming what the search found
_WATCH_STEPS = 12  # for each line that is watched, at the most
_MOST_RECORDED = 40  # replies
_MOST_FAULTS = 3  # in one question
_EXPLAINABLE = (Status.WRONG, Status.RAISED, Status.TIMEOUT, Status.MEMORY)

Entries = dict[str, CheckResult]  # by the check's id
Locate = Callable[[orders.Spot], FaultyLine | None]


def is_open(entry: CheckResult) -> bool:
    """Whether it is a failure that may be looked into, and has no line yet."""
    check = entry.check
    return check.is_public and check.hide_errors is None and entry.status in _EXPLAINABLE and not entry.where


@dataclass
class Mended:
    """A fault whose repair is in place."""

    subject: Trial  # that it was found with
    definition: str
    where: FaultyLine


class Investigation:
    """Changes `entries` as it learns. With `corrected` questions in the lab, it takes nothing from there but lines."""

    def __init__(
        self, session: Session, bundle: Bundle, entries: Entries, locate: Locate, budget: int, corrected: list[str]
    ) -> None:
        self.unresolved: list[str] = []  # questions that still fail with the repairs in place
        self._resolved: set[str] = set()
        self._session, self._bundle, self._entries, self._locate = session, bundle, entries, locate
        self._budget, self._corrected = budget, corrected
        self._repairs: list[Mended] = []
        session.timed_out = {name for name, entry in entries.items() if entry.status is Status.TIMEOUT}

    def look_into(self, question: str) -> None:
        tried: set[str] = set()  # cases whose failure has been examined
        for _ in range(_MOST_FAULTS + 1):
            if self._session.steps > self._budget or not any(map(self._is_due, self._of(question))):
                break
            trials = self._survey(question)
            self._mark_without_running(trials)
            subjects = [trial for trial in trials.values() if self._is_subject(trial) and trial.case not in tried]
            subjects = [trial for trial in subjects if trial.usage.definitions]
            if not subjects:
                break
            subject = min(subjects, key=_difficulty)
            if not self._examine(subject, trials):
                shared = set(subject.usage.definitions)
                tried |= {trial.case for trial in subjects if shared <= set(trial.usage.definitions)}
        mended = [repair.where for repair in self._repairs]
        if any(e.check.is_public and not e.passed and e.where not in mended for e in self._of(question)):
            self.unresolved.append(question)
        else:
            self._resolved.add(question)

    def _of(self, question: str) -> list[CheckResult]:
        return [entry for entry in self._entries.values() if entry.check.question == question]

    def _is_due(self, entry: CheckResult) -> bool:
        """Behind an earlier fault that is still there, nothing can be told apart."""
        earlier = {*entry.waits_for, *entry.carried}.difference(self._corrected)
        return is_open(entry) and earlier <= self._resolved

    def _is_subject(self, trial: Trial) -> bool:
        entry = self._entries[trial.check.id]
        is_endless = entry.status is Status.TIMEOUT and not entry.waits_for and not trial.usage.finished
        return self._is_due(entry) and (is_endless or (trial.failed and trial.outcome.status in _EXPLAINABLE))

    def _survey(self, question: str) -> dict[str, Trial]:
        """Run the question's public checks with the repairs so far, and note what those have changed."""
        public = [entry.check for entry in self._of(question) if entry.check.is_public]
        trials = {case: self._session.trial(check, case, LIGHT_LINES) for check in public for case in check.cases}
        if not self._repairs and not any(map(self._is_subject, trials.values())):
            heavy = (trial for trial in trials.values() if self._is_due(self._entries[trial.check.id]))
            for trial in [trial for trial in heavy if not trial.usage.finished][:1]:
                trials[trial.case] = self._session.trial(trial.check, trial.case, _HEAVY_LINES)
        for entry in self._of(question):
            if self._repairs and self._is_due(entry):
                self._reconsider(entry, trials)
        return trials

    def _reconsider(self, entry: CheckResult, trials: dict[str, Trial]) -> None:
        own = [trials[case] for case in entry.check.cases]
        ran = {name for trial in own for name in trial.usage.definitions}
        reached = [repair for repair in self._repairs if repair.definition in ran]
        if not reached:
            return
        if not all(trial.usage.finished for trial in own):
            entry = replace(entry, hint="", mistake=None)  # the mended fault may be all that is wrong with it
        elif all(trial.outcome.passed for trial in own):
            entry = self._blamed_on(reached[-1].where, reached[-1].subject, entry, ran)
        elif not self._corrected:
            failures = {case: trial.outcome.fingerprint for case, trial in trials.items() if trial.failed}
            named = recognise(failures, self._bundle.public.mistakes)
            outcomes = {trial.case: trial.outcome for trial in own}
            retold = told(replace(entry, waits_for=[]), outcomes, named, self._bundle)
            if retold.message != entry.message:
                lines = listing(list(dict.fromkeys(str(repair.where.location) for repair in reached)))
                message = f"With {lines} changed to pass the earlier checks, this still fails: {retold.message}"
                retold = replace(retold, message=message, figures=[])
            entry = retold
        self._entries[entry.check.id] = entry

    def _blamed_on(self, where: FaultyLine, subject: Trial, entry: CheckResult, ran: set[str]) -> CheckResult:
        """A check that runs more code than the subject may have a hint about that code, which is right after all."""
        is_alike = entry.check is subject.check or ran <= set(subject.usage.definitions)
        if is_alike or (entry.mistake and entry.mistake == self._entries[subject.check.id].mistake):
            return replace(entry, where=where)
        return replace(entry, where=where, hint="", mistake=None)

    def _examine(self, subject: Trial, trials: dict[str, Trial]) -> bool:
        """Locate the subject's fault, and say whether it was repaired too."""
        session = self._session
        if session.steps + _WATCH_STEPS * subject.usage.lines > self._budget:
            return False
        lines = 2 * subject.usage.lines + 100 if subject.usage.finished else LIGHT_LINES
        watched = session.trial(subject.check, subject.case, lines, watch=subject.usage.definitions)
        if watched.outcome.passed:
            return False
        clues = session.order(self._failure(watched, trials), list[orders.Spot])
        until_step = min(session.steps + _SEARCH_STEPS, self._budget - _RESERVE_STEPS)
        repair = find_repair(session, subject, trials, self._passing_beside(subject.check), until_step)
        if repair and "NameError" in subject.outcome.message:  # any edit that drops the name will do, of whatever kind
            repair.kind = ""
        if repair and (where := self._keep(repair, clues)):
            self._repairs.append(Mended(subject, repair.candidate.definition, where))
            return True
        conclusion: Any = orders.Spot | None
        # An earlier repair may have held only for its own checks, and then the fault is still there and not here.
        may_infer = all(mended.definition not in subject.usage.definitions for mended in self._repairs)
        if clue := session.order(orders.Conclude(may_infer), conclusion):
            line = clue.filename, clue.line
            alike = [trial for trial in trials.values() if self._is_subject(trial) and line in trial.usage.visited]
            self._mark(clue, [subject, *alike])
        return False

    def _passing_beside(self, subject: Check) -> Passing:
        questions = self._bundle.config.questions
        others = (entry for entry in self._entries.values() if entry.check.question != subject.question)
        passing = [entry.check for entry in others if entry.check.is_public and entry.passed and not entry.carried]
        passing = [check for check in passing if self._bundle.stop_of(check) == self._bundle.stop_of(subject)]
        before = list(questions)[: list(questions).index(subject.question)]
        return Passing(
            earlier=[check for check in passing if check.question in before],
            later=[check for check in passing if check.question not in before],
            own_definitions=list(questions[subject.question].defines),
        )

    def _keep(self, repair: Repair, clues: list[orders.Spot]) -> FaultyLine | None:
        spot = repair.candidate.spot
        sentences = [repair.kind, spot.sentence, self._session.order(orders.Keep(repair.candidate.number), str)]
        for clue in [clue for clue in clues if clue.is_observation and clue.filename == spot.filename][:1]:
            if clue.line != spot.line:
                sentences.append(f"It shows in line {clue.line}: {clue.sentence[:1].lower()}{clue.sentence[1:]}")
        rivals = sorted({rival.spot.line for rival in repair.rivals if rival.spot.filename == spot.filename})
        if rivals and not spot.is_observation:
            sentences.append(f"A change to line {' or '.join(map(str, rivals[:3]))} could make up for it instead.")
        return self._locate(replace(spot, sentence=" ".join(filter(None, sentences))))

    def _mark(self, spot: orders.Spot | None, trials: list[Trial]) -> None:
        """The first of `trials` is the subject."""
        where = self._locate(spot) if spot else None
        for trial in trials:
            entry = self._entries[trial.check.id]
            if where and not entry.where:
                self._entries[trial.check.id] = self._blamed_on(where, trials[0], entry, set(trial.usage.definitions))

    def _mark_without_running(self, trials: dict[str, Trial]) -> None:
        """The failures in which no line of a definition ran, and those that stop at the same unfit parameters."""
        for trial in trials.values():
            if self._is_subject(trial) and not trial.usage.definitions:
                signature = self._signature(trial)
                alike = [
                    t for t in trials.values() if signature and self._is_subject(t) and self._signature(t) == signature
                ]
                self._mark(signature or self._variable(trial), [trial, *alike])

    def _variable(self, subject: Trial) -> orders.Spot | None:
        """Where the answer is set, if the check read only one, or its message names only one."""
        variables = self._session.inventory.variables
        defined = (name.rpartition(".")[2] for name in self._bundle.config.questions[subject.check.question].defines)
        read = [name for name in defined if name in subject.names_used and name in variables]
        if len(read) > 1:
            read = [name for name in read if name in re.findall(r"\w+", subject.outcome.message)]
        if len(read) != 1 or subject.outcome.status is not Status.WRONG:
            return None
        spots = variables[read[0]]
        # A package may use one name in several files, and a master notebook is loaded up to the question's last test.
        outline = self._bundle.public.outline
        is_last_test = not outline or self._bundle.stop_of(subject.check) == outline.stop_of(subject.check.question)
        is_clear = len(spots) == 1 or (self._bundle.public.layout.is_one_file and is_last_test)
        return spots[-1] if is_clear else None

    def _signature(self, subject: Trial) -> orders.Spot | None:
        """Where a call failed before any line of it ran."""
        wrong_call = WRONG_CALL.search(subject.outcome.message)
        for summary in self._session.inventory.definitions:
            if wrong_call and summary.name == wrong_call[1]:
                return orders.Spot(summary.filename, summary.line, "These parameters do not fit the check's call.")
        return None

    def _failure(self, watched: Trial, trials: dict[str, Trial]) -> orders.Examine:
        question, outcome = watched.check.question, watched.outcome
        questions = self._bundle.config.questions
        trusted = [name for other in questions if other != question for name in questions[other].defines]
        # Also a function that passes a check by itself. A method that does may still keep something wrong for later.
        ran = set(watched.usage.definitions)
        parts = (t.usage.definitions for t in trials.values() if t.outcome.passed and set(t.usage.definitions) < ran)
        trusted += [name for name in self._bundle.public.given if name not in questions[question].defines]
        proven = [name for names in parts for name in names if name in questions[question].defines and "." not in name]
        if not all(orders.is_among(name, trusted + proven) for name in ran):  # something has to be at fault
            trusted += proven
        failure = outcome.error if isinstance(outcome.error, Failure) else Failure("", got=0)
        return orders.Examine(
            trusted=trusted,
            passing={line for trial in trials.values() if trial.outcome.passed for line in trial.usage.visited},
            got=arrays.pack(failure.got),
            expected=arrays.pack(failure.expected),
            recorded=self._recorded_values(watched.case),
            raised=outcome.status in (Status.RAISED, Status.MEMORY),
            got_none="None" in outcome.message,
            returned_none=watched.returned_none,
            is_about_shapes=any(word in outcome.message for word in ("shape", "dimension", "axis", "size", "indices")),
            changed_argument=failure.changed_argument,
        )

    def _recorded_values(self, case: str) -> list[orders.Numbers]:
        """They tell which of the student's results are right, where the check stopped at the first wrong one."""
        replies = (reply for _, reply in self._bundle.public.recordings.get(case, [])[:_MOST_RECORDED])
        return [numbers for reply in replies for numbers in arrays.pack(read_reply(reply).value)]


def _difficulty(trial: Trial) -> tuple[int, ...]:
    """The easiest failure runs little code, and says what was expected of it."""
    error = trial.outcome.error
    is_write = getattr(error, "changed_argument", None) is not None
    is_vague = trial.outcome.status is Status.WRONG and getattr(error, "expected", None) is None and not is_write
    size = len(trial.usage.definitions)
    return trial.usage.lines > LIGHT_LINES, is_vague, size, not is_write, trial.usage.lines // 100

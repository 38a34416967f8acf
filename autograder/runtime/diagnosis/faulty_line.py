"""Finds the line that each failure comes from, by experiment on the student's own code and the public checks."""

import contextlib
import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from autograder.runtime.diagnosis import orders
from autograder.runtime.diagnosis.investigation import Entries, Investigation, is_open
from autograder.runtime.diagnosis.session import Interrupted, RunCase, Session
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.result import FaultyLine, Result
from autograder.runtime.model.source import Location, Swap
from autograder.runtime.model.status import Status
from autograder.runtime.text import printable

BUDGET = 650_000  # steps for one submission; docs/feedback.md says what a step is
MOST_SECONDS = 30  # in case the machine is very slow, or student code gets round the steps

_BEHIND_A_CORRECTION = "With the earlier questions corrected, the failure comes from this line."
_KNOWN_MISTAKE = "The results are those of a known mistake in this definition, or in what it calls."


class Diagnosis:
    """`new_host` loads the submission, with the given definitions swapped in, up to a master notebook's stop."""

    def __init__(
        self, bundle: Bundle, run_case: RunCase, new_host: Callable[[Iterable[Swap], int | None], Any]
    ) -> None:
        self._bundle, self._run_case, self._new_host = bundle, run_case, new_host
        self._steps_left = BUDGET
        self._own = orders.Inventory({}, [])

    def of(self, result: Result) -> Result:
        entries = {entry.check.id: entry for entry in result.checks}
        if not any(is_open(entry) or entry.status is Status.UNFINISHED for entry in result.checks):
            return result
        try:
            unresolved = self._investigate_own_code(result, entries)
            if not self._bundle.is_handout:
                self._investigate_behind(unresolved, entries)
        except Interrupted:
            pass
        except Exception:  # the scores are settled, and must reach the student whatever happens here
            traceback.print_exc()
        self._mark_known_mistakes(entries)
        return replace(result, checks=list(entries.values()), unwritten=self._unwritten(result))

    def _investigate_own_code(self, result: Result, entries: Entries) -> list[str]:
        """Returns the questions that no repair has mended."""
        if not self._bundle.public.outline:
            return self._investigate(list(result.questions), entries)
        # Each of a notebook's questions sees the names as they stood there, so it needs a lab of its own.
        failed = list(dict.fromkeys(entry.check.question for entry in result.checks if not entry.passed))
        for question in failed:
            own = (entry for entry in result.checks if entry.check.question == question)
            if any(is_open(entry) or entry.status is Status.UNFINISHED for entry in own):
                self._investigate([question], entries)
        return failed

    def _investigate(self, questions: list[str], entries: Entries) -> list[str]:
        with self._session([], questions[-1]) as session:
            self._own = replace(session.inventory, sources=self._own.sources | session.inventory.sources)
            self._mark_leftover_stubs(entries)
            investigation = Investigation(session, self._bundle, entries, self._locate, self._steps_left, [])
            for question in questions:
                investigation.look_into(question)
        return investigation.unresolved

    def _investigate_behind(self, unresolved: list[str], entries: Entries) -> None:
        """A question that fails behind those is looked into with the reference's code in their place."""
        for place, question in enumerate(unresolved):
            behind = [e for e in entries.values() if e.check.question == question and is_open(e) and e.carried]
            if any(not set(unresolved[:place]).isdisjoint(entry.carried) for entry in behind) and self._steps_left > 0:
                failed = {entry.check.question for entry in entries.values() if not entry.passed}
                order = list(self._bundle.config.questions)
                corrected = [name for name in order[: order.index(question)] if name in failed]
                corrections = self._bundle.private.corrections
                swaps = [swap for name in corrected for swap in corrections.get(name, ())]
                with self._session(swaps, question) as session:
                    locate = partial(self._locate, sentence=_BEHIND_A_CORRECTION)
                    Investigation(session, self._bundle, entries, locate, self._steps_left, corrected).look_into(
                        question
                    )

    @contextlib.contextmanager
    def _session(self, swaps: list[Swap], question: str) -> Iterator[Session]:
        outline = self._bundle.public.outline
        stop = outline.stop_of(question) if outline else None
        with contextlib.closing(self._new_host(swaps, stop)) as host:
            session = Session(host.exchange, self._run_case, self._bundle.public.provided)
            yield session
            self._steps_left -= session.steps

    def _locate(self, spot: orders.Spot, sentence: str = "") -> FaultyLine | None:
        """The code is quoted from a lab that held no solution. With a `sentence`, so is all else but the line."""
        source = self._own.sources.get(spot.filename)
        if not source or not 0 < spot.line <= len(source.lines):
            return None
        location = Location.in_code(printable(source.place, 200), spot.line)
        code = printable(source.lines[spot.line - 1].strip(), 200)
        return FaultyLine(location, code, sentence or printable(spot.sentence, 600))

    def _mark_leftover_stubs(self, entries: Entries) -> None:
        for summary in (summary for summary in self._own.definitions if summary.has_answer):
            sentence = "This line is left from the handout, so your code below it never runs."
            where = self._locate(orders.Spot(summary.filename, summary.stub_line, sentence))
            for entry in list(entries.values()):
                is_here = where and entry.frames and entry.frames[-1].location == where.location
                if is_here and entry.status is Status.UNFINISHED and entry.check.is_public:
                    message = f"{summary.name} raises NotImplementedError."
                    entries[entry.check.id] = replace(entry, message=message, where=where)

    def _mark_known_mistakes(self, entries: Entries) -> None:
        """One that the experiments gave no line gets the first line of the definition that it was written for."""
        definitions = {mistake.id: mistake.definition for mistake in self._bundle.public.mistakes}
        located = {name for entry in entries.values() if entry.where for name in (entry.mistake, entry.subject)}
        for entry in list(entries.values()):
            is_due = is_open(entry) and not entry.waits_for and located.isdisjoint((entry.mistake, entry.subject))
            if is_due and entry.mistake in definitions and (spot := self._heading(definitions[entry.mistake])):
                entries[entry.check.id] = replace(entry, where=self._locate(spot))

    def _heading(self, definition: str) -> orders.Spot | None:
        """The `def` or `class` line, unless several files have one of that name."""
        spots = set()
        for summary in self._own.definitions:
            owner = summary.name.partition(".")[0]
            if f".{definition}".endswith(f".{summary.name}"):
                spots.add(orders.Spot(summary.filename, summary.line, _KNOWN_MISTAKE))
            elif f".{definition}".endswith(f".{owner}") and (source := self._own.sources.get(summary.filename)):
                above = enumerate(source.lines[: summary.line], 1)
                headings = [number for number, line in above if re.match(rf"class {re.escape(owner)}\b", line)]
                spots.update(orders.Spot(summary.filename, number, _KNOWN_MISTAKE) for number in headings[-1:])
        return spots.pop() if len(spots) == 1 else None

    def _unwritten(self, result: Result) -> list[str]:
        """A check stops at the first stub that it reaches, so only the source tells of the others."""
        questions = self._bundle.config.questions
        asked = [f".{name}" for question in result.questions for name in questions[question].defines]
        stubs = [summary.name for summary in self._own.definitions if summary.stub_line and not summary.has_answer]
        in_order = (
            name for other in asked for name in stubs if other.endswith((f".{name}", f".{name.partition('.')[0]}"))
        )
        return [printable(name, 100) for name in dict.fromkeys(in_order)]

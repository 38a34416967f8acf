"""The middle step of `grade-class`: one hand-in becomes a `Result`, on whichever machine the executor likes.

Nothing here writes to the output folder. What a task returns is plain data, for the one writer to store.
"""

import contextlib
import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from autograder.classroom.exports.read import HandIn
from autograder.classroom.similarity.collect import Profiler
from autograder.classroom.similarity.work import Profile
from autograder.classroom.store.model import Work
from autograder.classroom.work.answers import find_answers
from autograder.classroom.work.files import listed, own_files
from autograder.executors.jobs import Task
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.grading.scoring import unscored
from autograder.runtime.model.bundle import Bundle, Check
from autograder.runtime.model.result import CheckResult, Result
from autograder.runtime.model.status import Status
from autograder.runtime.submission.archive import Archive
from autograder.runtime.submission.files import FileReader
from autograder.runtime.submission.read import Submission, submission_in, unpack


class Cached(msgspec.Struct, frozen=True):
    result: Result
    digest: str  # of the submission that got it
    is_diagnosed: bool = False


class Graded(NamedTuple):
    cached: Cached
    is_new: bool
    work: Work
    contents: dict[str, bytes]  # of the work's files, by digest
    profile: Profile | None  # for similarity


def grade(grader: Grader, sandbox: Sandbox, submission: Submission, seed: str) -> Result:
    """Depends on the bundle, the submission and the seed alone."""
    result = grader.grade(submission, sandbox, seed, pictures=True)
    return replace(result, checks=[replace(check, margins=[]) for check in result.checks])


@dataclass(frozen=True)
class Jobs:
    """Makes the tasks. Each hand-in is read when its turn comes, so that a class is never in memory at once."""

    bundle: Bundle
    export: Archive
    cache: Path
    profiler: Profiler | None = None

    def grading(self, hand_in: HandIn) -> Task[Graded]:
        files = unpack(self.export, hand_in.members, self.bundle)
        kept = None if hand_in.kept_tests is None else _kept(self.bundle, hand_in.kept_tests)
        return _GradingTask(files, hand_in.seed, self._cached(hand_in), kept, self.profiler)

    def diagnosis(self, hand_in: HandIn) -> Task[Cached]:
        cached = msgspec.msgpack.decode(self.cache_file(hand_in).read_bytes(), type=Cached)
        return partial(_diagnose, unpack(self.export, hand_in.members, self.bundle), cached)

    def cache_file(self, hand_in: HandIn) -> Path:
        return self.cache / _digest([self.bundle.root.name, ascii(hand_in.key), ascii(hand_in.seed)])

    def _cached(self, hand_in: HandIn) -> Cached | None:
        with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
            return msgspec.msgpack.decode(self.cache_file(hand_in).read_bytes(), type=Cached)
        return None


@dataclass(frozen=True)
class _GradingTask:
    """Whatever parses the files is in here, so that it is spread over the workers too."""

    files: FileReader
    seed: str
    earlier: Cached | None  # stands if the submission is still the same
    kept: Result | None  # stands in any case
    profiler: Profiler | None

    def __call__(self, grader: Grader, sandbox: Sandbox) -> Graded:
        bundle = grader.bundle
        submission = submission_in(self.files, bundle)
        digest = _digest(submission)
        if self.kept:
            cached, is_new = Cached(self.kept, digest, is_diagnosed=True), False
        elif self.earlier and self.earlier.digest == digest:
            cached, is_new = self.earlier, False
        else:
            cached, is_new = Cached(grade(grader, sandbox, submission, self.seed), digest), True
        own, graded = own_files(self.files, bundle), cached.result.graded_files
        files = listed(own, graded)
        work = Work(files, find_answers(bundle.config, files, own, graded))
        contents = {file.digest: own[file.name] for file in files if file.digest}
        profile = self.profiler.profile(own, graded) if self.profiler else None
        return Graded(cached, is_new, work, contents, profile)


def _diagnose(files: FileReader, cached: Cached, grader: Grader, sandbox: Sandbox) -> Cached:
    result = grader.diagnose(cached.result, submission_in(files, grader.bundle), sandbox)
    return replace(cached, result=result, is_diagnosed=True)


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value)).hexdigest()[:32]


def _kept(bundle: Bundle, tests: list[dict[str, Any]]) -> Result:
    """The scores that an attempt over the limit kept on Gradescope."""
    empty = unscored(bundle, bundle.checks, problem="")
    if not tests or not all(test["tags"] and test["tags"][0] in empty.questions for test in tests):
        raise ValueError("It was over the limit on attempts. Activate an earlier one on Gradescope, and export.")
    checks = []
    for test in tests:
        question, score, worth = test["tags"][0], float(test["score"]), float(test["max_score"])
        # As hidden checks, these show their title and points and claim no explanation.
        check = Check("", question, test["name"].removeprefix(f"{empty.questions[question]}: "), worth, "hidden", [])
        checks.append(CheckResult(check, score, Status.PASSED if score >= worth else Status.WRONG))
    return replace(empty, checks=checks, notes=["This attempt was over the limit: these are your last scores."])

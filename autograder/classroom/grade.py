"""The middle step of `grade-class`: one hand-in becomes a `Result`, in whichever process the executor likes.

Nothing here writes to the output folder. What a job returns is plain data, for the one writer to store.
"""

import contextlib
import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from autograder.classroom.exports.read import HandIn
from autograder.classroom.similarity.collect import Profiler
from autograder.classroom.similarity.work import Profile
from autograder.classroom.store.model import Work
from autograder.classroom.work.answers import find_answers
from autograder.classroom.work.files import listed, read_files
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.grading.scoring import unscored
from autograder.runtime.model.bundle import Bundle, Check
from autograder.runtime.model.result import CheckResult, Result
from autograder.runtime.model.status import Status
from autograder.runtime.submission.archive import Archive
from autograder.runtime.submission.read import Submission, read_members


class Cached(msgspec.Struct, frozen=True):
    result: Result
    is_diagnosed: bool = False


class Graded(NamedTuple):
    cache_name: str  # empty for a result that is not worth keeping there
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
    """Its methods run in the pool. Each reads its own hand-in, so that a class is never in memory at once."""

    grader: Grader
    export: Archive
    cache: Path
    profiler: Profiler | None = None

    def grade(self, hand_in: HandIn, sandbox: Sandbox) -> Graded:
        bundle = self.grader.bundle
        submission = read_members(self.export, hand_in.members, bundle)
        if hand_in.kept_tests is not None:
            name, cached, is_new = "", Cached(_kept(bundle, hand_in.kept_tests), is_diagnosed=True), False
        else:
            name = _cache_name(bundle, hand_in, submission)
            found = self._cached(name)
            cached, is_new = found or Cached(grade(self.grader, sandbox, submission, hand_in.seed)), not found
        own, graded = read_files(self.export, hand_in.members, bundle), cached.result.graded_files
        files = listed(own, graded)
        work = Work(files, find_answers(bundle.config, files, own, graded))
        contents = {file.digest: own[file.name] for file in files if file.digest}
        profile = self.profiler.profile(own, graded) if self.profiler else None
        return Graded(name, cached, is_new, work, contents, profile)

    def diagnose(self, job: tuple[HandIn, str], sandbox: Sandbox) -> Result:
        """`job` is a hand-in and the name of its result in the cache."""
        hand_in, name = job
        cached = msgspec.msgpack.decode((self.cache / name).read_bytes(), type=Cached)
        submission = read_members(self.export, hand_in.members, self.grader.bundle)
        return self.grader.diagnose(cached.result, submission, sandbox)

    def _cached(self, name: str) -> Cached | None:
        with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
            return msgspec.msgpack.decode((self.cache / name).read_bytes(), type=Cached)
        return None


def _cache_name(bundle: Bundle, hand_in: HandIn, submission: Submission) -> str:
    inputs = msgspec.msgpack.encode([bundle.root.name, ascii(hand_in.key), ascii(hand_in.seed), submission])
    return hashlib.sha256(inputs).hexdigest()[:32]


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

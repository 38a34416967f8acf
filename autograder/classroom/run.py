"""`grade-class`: read the export, grade it into the store, and publish from the store.

All that can refuse does so before the first submission is graded.
"""

import contextlib
import importlib.util
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import click
import msgspec
from msgspec.structs import replace

from autograder.build.cache import built
from autograder.build.rehearse import rehearse_once
from autograder.classroom.exports.hand_in import HandIn
from autograder.classroom.grade import Graded, Jobs
from autograder.classroom.intake import Class, Sources, read_class
from autograder.classroom.moves import with_previous_scores
from autograder.classroom.output import Output, overrides_digest
from autograder.classroom.publish import publish, student_files, summary_files
from autograder.classroom.record import file_stem
from autograder.classroom.remarks import remarks
from autograder.classroom.similarity.collect import Profiler, class_work, other_works
from autograder.classroom.similarity.listing import CAUTION, keep_pairs
from autograder.classroom.similarity.pairs import similar_pairs
from autograder.classroom.similarity.work import ComparedWork
from autograder.classroom.store.database import plain_disk_errors, transaction
from autograder.classroom.store.graded import Store
from autograder.classroom.store.model import Outline, Work
from autograder.classroom.store.opening import open_store
from autograder.classroom.students import students_of, submission_key
from autograder.classroom.ungraded import with_earlier_grades
from autograder.course.assignment import Assignment
from autograder.executors.jobs import Executor, JobFailed
from autograder.executors.local import Pool, ThisMachine, cores
from autograder.runtime import storage
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.grading.scoring import unscored
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.text import printable
from autograder.runtime.worker.launcher import Launcher


@dataclass(frozen=True)
class Options:
    sources: Sources
    out: Path
    jobs: int | None = None  # at once. By default, one a core
    confined: bool = True
    scores_only: bool = False
    cluster: str | None = None  # a Dask scheduler's address


@dataclass
class Grading:
    """What is left to know of the grading, once the results are in the store."""

    cache_names: set[str] = field(default_factory=set)  # in use
    failures: dict[str, str] = field(default_factory=dict)  # the key of each that was not graded -> why
    undiagnosed: list[HandIn] = field(default_factory=list)
    to_compare: list[ComparedWork] = field(default_factory=list)


def grade_class(assignment: Assignment, options: Options, launcher: Launcher) -> None:
    bundle, output = built(assignment), Output(options.out)
    the_class = read_class(assignment, bundle, options.sources, options.out)
    profiler = None if options.scores_only else Profiler.of(bundle)
    others = other_works(assignment, bundle, the_class.earlier, profiler) if profiler else []
    secrets = [*assignment.secrets, options.sources.export, *options.sources.earlier, options.out]

    stems = [file_stem(hand_in, person) for hand_in in the_class.hand_ins for person in hand_in.people]
    summaries = summary_files(the_class.import_files, is_compared=bool(profiler))
    names = [*summaries, *(name for stem in stems for name in student_files(stem))]
    with contextlib.ExitStack() as stack:
        if options.cluster is None:
            executor = stack.enter_context(_this_machine(bundle, secrets, options, launcher))
        else:
            executor = stack.enter_context(_cluster(options.cluster, bundle, secrets, options))
        stack.enter_context(output.claimed(assignment.name, names, _say))
        stack.enter_context(plain_disk_errors(options.out))
        store = stack.enter_context(open_store(options.out))
        kind = f"{the_class.platform} export" if the_class.platform else "plain folder"
        source = options.sources.export
        _say(f"Read {source} as a {kind}. Students: {len(stems)}. Overrides: {len(the_class.overrides)}.")
        the_class.remember_roster(options.out)
        # The cache can replace what a power cut takes, so this writer need not wait for the disk.
        store.database.execute("PRAGMA synchronous = NORMAL")
        jobs = Jobs(bundle, the_class.export, output.cache, profiler)
        grading = _grade(the_class.hand_ins, jobs, executor, store)
        pairs = similar_pairs(grading.to_compare + others) if profiler else None
        with transaction(store.database):  # `review` may be reading, and the pairs refer to the students
            _store_class(the_class, grading, bundle, store)
            keep_pairs(store, pairs)
            store.set_fact("overrides", overrides_digest(options.out))
        records = publish(store, output)
        pageless = {student_files(s.stem)[1] for s, record in zip(store.students(), records) if record.so_far is None}
        output.keep_only(set(names) - pageless, grading.cache_names)
        # The grades are written. What follows only explains them.
        if not options.scores_only and (explained := _diagnose(grading.undiagnosed, jobs, executor, store)):
            records = publish(store, output, only=explained)
        for remark in remarks(the_class, records, bundle.config.rules, store):
            _say(remark)
        if pairs:
            _say(f"Similar pairs: {len(pairs)}. {CAUTION}")
    _say(f"Wrote {', '.join(summaries)}, feedback/ and results/ in {options.out}.")
    _say(f"To read and mark the work, run: autograder review {options.out}")


@contextlib.contextmanager
def _this_machine(bundle: Bundle, secrets: list[Path], options: Options, launcher: Launcher) -> Iterator[Executor]:
    """Refuses unless student code can be confined, and the reference gets full marks."""
    new_sandbox = partial(Sandbox, bundle, confined=options.confined, secrets=secrets)
    with contextlib.ExitStack() as stack:
        with new_sandbox(launcher=launcher) as sandbox:
            grader = stack.enter_context(Grader(bundle))
            rehearse_once(grader, sandbox)
        yield ThisMachine(grader, Pool(new_sandbox, options.jobs or cores(), launcher))


def _cluster(address: str, bundle: Bundle, secrets: list[Path], options: Options) -> AbstractContextManager[Executor]:
    if not importlib.util.find_spec("distributed"):
        raise UsageError("--cluster needs Dask, which this installs: pip install 'nn-autograder[cluster]'")
    from autograder.executors.cluster.executor import open_cluster

    if not options.confined:
        _say("--trust is ignored: on a cluster, student code is always confined.")
    return open_cluster(address, bundle, secrets, options.jobs, _say)


def _grade(hand_ins: list[HandIn], jobs: Jobs, executor: Executor, store: Store) -> Grading:
    """Each result is stored as it arrives, so that a run which is stopped can carry on."""
    grading = Grading()
    counts: Counter[str] = Counter()
    nothing = unscored(jobs.bundle, jobs.bundle.checks, "There is no submission.")
    for hand_in in hand_ins:
        if hand_in.ungraded:
            counts["failed"] += 1
            grading.failures[submission_key(hand_in)] = hand_in.ungraded
        elif hand_in.is_absent:
            store.put_submission(submission_key(hand_in), nothing, Work(), {})
    gradable = [hand_in for hand_in in hand_ins if not (hand_in.ungraded or hand_in.is_absent)]
    for hand_in, done in executor.run(jobs.grading, gradable, "Grading"):
        if isinstance(done, JobFailed):
            counts["failed"] += 1
            grading.failures[submission_key(hand_in)] = f"The next run retries. {done}"
        else:
            counts["new" if done.is_new else "unchanged"] += 1
            _keep(hand_in, done, grading, jobs.cache_file(hand_in), store)
    _say(f"Submissions: {counts['new']} graded, {counts['unchanged']} unchanged, {counts['failed']} not graded.")
    return grading


def _keep(hand_in: HandIn, done: Graded, grading: Grading, cache_file: Path, store: Store) -> None:
    result = done.cached.result
    if done.is_new:
        storage.write(cache_file, msgspec.msgpack.encode(done.cached))
    store.put_submission(submission_key(hand_in), result, done.work, done.contents)
    grading.cache_names.add(cache_file.name)
    if done.profile:
        grading.to_compare.append(class_work(hand_in, done.profile, result))
    if not (done.cached.is_diagnosed or result.passed or result.problem):
        grading.undiagnosed.append(hand_in)


def _store_class(the_class: Class, grading: Grading, bundle: Bundle, store: Store) -> None:
    students = []
    for hand_in in the_class.hand_ins:
        result = store.result(submission_key(hand_in))
        students += students_of(hand_in, result, bundle.config.rules, the_class.overrides)
    students = with_earlier_grades(students, grading.failures, store)
    students.sort(key=lambda student: (student.name.casefold(), student.name, student.id, student.email, student.stem))
    outline = Outline.of(bundle, the_class.platform)
    outline = replace(outline, has_roster=bool(the_class.roster), import_files=the_class.import_files)
    store.put_class(outline, with_previous_scores(students, store))


def _diagnose(undiagnosed: list[HandIn], jobs: Jobs, executor: Executor, store: Store) -> set[int]:
    """Returns the numbers of the students whose results now say more. If it fails, the scores stand as they are."""
    explained = set()
    for hand_in, cached in executor.run(jobs.diagnosis, undiagnosed, "Finding faulty lines"):
        if not isinstance(cached, JobFailed):
            key = submission_key(hand_in)
            storage.write(jobs.cache_file(hand_in), msgspec.msgpack.encode(cached))
            store.put_result(key, cached.result)
            explained |= {student.number for student in store.students("submission = ?", [key])}
    return explained


def _say(line: str) -> None:
    click.echo(printable(line))

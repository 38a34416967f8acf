"""`grade-class`, from start to finish. All that can refuse does so before the first submission is graded."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
import msgspec

from autograder.build.cache import built
from autograder.classroom import gradebooks
from autograder.classroom.exports.read import HandIn, read_export
from autograder.classroom.output import Output
from autograder.classroom.overrides import read_overrides
from autograder.classroom.publish import Marker
from autograder.classroom.record import Record, file_stem
from autograder.classroom.report import report_page
from autograder.course.assignment import Assignment
from autograder.executors.local import JobFailed, run_jobs
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.result import total
from autograder.runtime.submission.archive import DAMAGE, ODDLY_COMPRESSED, Archive
from autograder.runtime.text import printable
from autograder.runtime.worker.launcher import Launcher


def grade_class(assignment: Assignment, source: Path, out: Path, jobs: int, confined: bool, launcher: Launcher) -> None:
    bundle, export, output = built(assignment), Archive(source), Output(out)
    config = bundle.config
    for name in config.questions.keys() & {*gradebooks.BEFORE_QUESTIONS, *gradebooks.AFTER_QUESTIONS}:
        raise assignment.config_error(name, f"grades.csv has a column {name} of its own. Rename the question.")
    if source.resolve() == out.resolve():
        raise UsageError(f"{out} is the export itself. Choose another --out.")
    sheets = [path for path in (out / "overrides.csv", source / "overrides.csv") if path.is_file()]
    if len(sheets) > 1:
        raise UsageError(f"Both {sheets[0]} and {sheets[1]} exist. Merge them into the first.")
    try:
        members = list(export.members(without=[out, *sheets]))
    except DAMAGE as error:
        raise UsageError(f"{source} is not a folder or an intact zip ({error}). Download it again.") from None
    if any(member.flaw == ODDLY_COMPRESSED for member in members):  # no student's doing
        raise UsageError(f"{source} is compressed in an unusual way. Unzip it, and give the folder.")
    platform, entries = read_export(export, members, {config.module, assignment.name})
    overrides = read_overrides(sheets[0], entries) if sheets else {}
    secrets = [*assignment.secrets, source, out]
    new_sandbox = partial(Sandbox, bundle, confined=confined, secrets=secrets)
    with new_sandbox(launcher=launcher):
        pass  # a machine that cannot confine refuses here

    people = sorted((p.name.casefold(), p, file_stem(entry, p)) for entry in entries for p in entry.people)
    stems, import_file = [stem for *_, stem in people], gradebooks.IMPORT_FILES.get(platform)
    summaries = ["grades.csv", *filter(None, [import_file]), "report.html"]
    names = [*summaries, *(f"results/{stem}.json" for stem in stems), *(f"feedback/{stem}.html" for stem in stems)]

    def records() -> Iterator[Record]:
        return (msgspec.json.decode((out / f"results/{stem}.json").read_bytes(), type=Record) for stem in stems)

    with output.claimed(assignment.name, names, _say):
        kind = f"{platform} export" if platform else "plain folder"
        _say(f"Read {source} as a {kind}. Students: {len(stems)}. Overrides: {len(overrides)}.")
        with Grader(bundle) as grader:
            cached, failed = _mark_all(Marker(grader, export, output, overrides), entries, new_sandbox, jobs)
        output.write("grades.csv", gradebooks.grades(records(), list(config.questions)))
        if import_file:
            maximum = total(check.points for check in bundle.checks)
            output.write(import_file, gradebooks.for_import(platform, records(), config.title, maximum))
        output.write("report.html", report_page(bundle, zip(stems, records())).encode(errors="replace"))
        pageless = {f"feedback/{file_stem(entry, person)}.html" for entry in failed for person in entry.people}
        output.keep_only(set(names) - pageless, cached)
        remarks: Counter[str] = Counter()
        for record in records():
            remarks["Students who need a look"] += bool(record.concerns)
            remarks["Scores that differ from Gradescope's"] += record.moved_from is not None
    if config.rules.late_percent_per_day:
        undated = sum(not (entry.submitted and (entry.due or config.rules.due)) for entry in entries)
        remarks["Submissions with no time or due date, and so no late penalty"] = undated
    for remark, count in (+remarks).items():
        _say(f"{remark}: {count}.")
    _say(f"Wrote {', '.join(summaries)}, feedback/ and results/ in {out}.")


def _mark_all(
    marker: Marker, entries: list[HandIn], new_sandbox: "partial[Sandbox]", jobs: int
) -> tuple[set[str], list[HandIn]]:
    """Returns the names in the cache that are in use, and the entries that we failed to grade."""
    cached, failed, graded = set(), [], 0
    for entry, done in zip(entries, run_jobs(marker.mark, entries, new_sandbox, jobs, "Grading")):
        if isinstance(done, JobFailed):
            marker.fail(entry, done)
            failed.append(entry)
        else:
            cached.add(done[0])
            graded += done[1]
    _say(f"Submissions: {graded} graded, {len(entries) - graded - len(failed)} unchanged, {len(failed)} not graded.")
    return cached, failed


def _say(line: str) -> None:
    click.echo(printable(line))

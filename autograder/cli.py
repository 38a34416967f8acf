"""The `autograder` command. Each subcommand imports what it needs, so that `--help` is instant."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.runtime import storage
from autograder.runtime.errors import BrokenAssignment, GraderFault, RehearsalFailed, UnsoundChecks, UsageError
from autograder.runtime.text import points, printable
from autograder.runtime.worker.launcher import start_early, use_one_blas_thread

if TYPE_CHECKING:
    from autograder.course.assignment import Assignment

_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_EXISTING = click.Path(exists=True, path_type=Path)
_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_trust = click.option("--trust", is_flag=True, help="Run student code unconfined, with all of your own rights.")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            _complain(error)
        except GraderFault as fault:
            _complain(f"Nothing was graded, which is not a zero. {fault}")
        except BrokenPipeError:
            raise
        except OSError as error:
            _complain(f"{error.filename}: {error.strerror}." if error.filename else error)
        ctx.exit(2)


def _complain(error: object) -> None:
    click.echo(f"Error: {printable(str(error))}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--course", type=_FOLDER, help="The course's folder. Default: the nearest one, going up, with assignments/."
)
@click.version_option(package_name="nn-autograder")
@click.pass_context
def main(context: click.Context, course: Path | None) -> None:
    """Build, check and grade machine-learning assignments."""
    use_one_blas_thread()
    context.obj = course


def _assignments(course: Path | None, names: tuple[str, ...]) -> list[Assignment]:
    from autograder.course.assignment import assignments, find_course

    found = course.resolve() if course else find_course(Path.cwd())
    if not found or not (found / "assignments").is_dir():
        where = f"{course} has no" if course else "Neither this folder nor any above it has an"
        raise UsageError(f"{where} assignments/ folder. Pass --course DIR, or start a course with: autograder new NAME")
    return assignments(found, names)


@main.command()
@click.argument("name")
@click.option(
    "--from",
    "notebook",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="NOTEBOOK",
    help="An Otter or nbgrader master notebook, which stays the assignment's source.",
)
@click.pass_obj
def new(course: Path | None, name: str, notebook: Path | None) -> None:
    """Start an assignment from a small one that works, or from a master notebook."""
    from autograder.authoring import from_notebook
    from autograder.authoring.new import create
    from autograder.course.assignment import find_course

    course = (course or find_course(Path.cwd()) or Path.cwd()).resolve()
    paths, notes = from_notebook.create(course, name, notebook) if notebook else (create(course, name), [])
    lines = [f"Wrote, in {course}:", *(f"  {path.relative_to(course).as_posix()}" for path in paths)]
    lines += [f"Note: {note}" for note in notes]
    if notebook:
        lines.append(f"From now on, edit that copy of the notebook. Next, run: autograder build {name}")
    else:
        lines.append(f"Edit them, then run: autograder audit {name}")
    click.echo(printable("\n".join(lines)))


@main.command("list")
@click.pass_obj
def list_(course: Path | None) -> None:
    """Show the assignments, their questions and their points."""
    from autograder.build.cache import outlined
    from autograder.runtime.model.result import total

    for assignment in _assignments(course, ()):
        config, checks = outlined(assignment)
        by_hand = [question.hand_marked for question in config.questions.values()]
        maximum = total([*by_hand, *(check.points for check in checks)])
        click.echo(f"{assignment.name}: {config.title}, {points(maximum)} points")
        for name, question in config.questions.items():
            own = [check for check in checks if check.question == name]
            worth = total([question.hand_marked, *(check.points for check in own)])
            hidden = total(check.points for check in own if not check.is_public)
            click.echo(f"  {name:<16} {points(worth):>4} points, {points(hidden):>3} hidden  {question.title}".rstrip())
            if bonus := total(check.bonus for check in own):
                click.echo(f"  {'':<16} {points(bonus):>4} more as a bonus")
            if question.hand_marked:
                share = points(question.hand_marked)
                click.echo(f"  {'':<16} {share:>4} of them marked by hand: on Gradescope, left to its manual rubric")


@main.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--out", type=_FOLDER, help="Where the zips go. Default: the course's dist/.")
@click.pass_obj
def build(course: Path | None, names: tuple[str, ...], out: Path | None) -> None:
    """Make handout.zip and gradescope.zip, and regenerate the stub."""
    from autograder.build.cache import built
    from autograder.build.outputs.zips import outputs
    from autograder.build.rehearse import rehearse_as_gradescope

    files: dict[Path, bytes] = {}
    try:
        for assignment in _assignments(course, names):
            files |= outputs(assignment, (out or assignment.course / "dist") / assignment.name)
            click.echo(printable(rehearse_as_gradescope(assignment, built(assignment))))
    except (BrokenAssignment, RehearsalFailed) as error:
        _complain(error)
        sys.exit(1)
    for path, data in files.items():
        storage.write(path, data)
        click.echo(f"Wrote {path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}")


@main.command()
@click.argument("name")
@click.argument("submission", type=_EXISTING)
@click.option("--json", "json_file", type=_FILE, help="Also write Gradescope's results.json here.")
@click.option("--html", "html_file", type=_FILE, help="Also write a feedback page, with pictures, here.")
@_trust
@click.pass_obj
def grade(
    course: Path | None, name: str, submission: Path, json_file: Path | None, html_file: Path | None, trust: bool
) -> None:
    """Grade one file, folder or archive with all of the checks."""
    with start_early() as launcher:
        from autograder.build.cache import built
        from autograder.build.rehearse import rehearse_once
        from autograder.runtime.grading.grader import Grader
        from autograder.runtime.grading.sandbox import Sandbox
        from autograder.runtime.reports import terminal
        from autograder.runtime.reports.results_json import results_json
        from autograder.runtime.submission.read import read_submission

        [assignment] = _assignments(course, (name,))
        bundle = built(assignment)
        work, secrets = read_submission(submission, bundle), assignment.secrets
        with (
            Grader(bundle) as grader,
            Sandbox(bundle, confined=not trust, secrets=secrets, launcher=launcher) as sandbox,
        ):
            rehearse_once(grader, sandbox)
            result = grader.grade(work, sandbox, pictures=bool(json_file or html_file))
            result = grader.diagnose(result, work, sandbox)
    terminal.show(result)
    if json_file:
        storage.write(json_file, json.dumps(results_json(result), allow_nan=False, indent=1))
    if html_file:
        from autograder.runtime.reports.pages import feedback_page

        storage.write(html_file, feedback_page(result, cells=work.as_graded(result.graded_files).cells))


@main.command("grade-class")
@click.argument("name")
@click.argument("export", type=_EXISTING)
@click.option("--out", type=_FOLDER, required=True, help="Where the grades go. An overrides.csv there is applied.")
@click.option("--roster", type=_EXISTING_FILE, help="The class list, as a CSV. The output folder remembers it.")
@click.option("--earlier", type=_EXISTING, multiple=True, help="A past term's export, to compare with. Repeatable.")
@click.option("--plain-folder", is_flag=True, help="Take each entry as one student's, whatever it is named.")
@click.option("--jobs", type=click.IntRange(1), help="How many to grade at once. Default: one on each core.")
@click.option("--cluster", metavar="ADDRESS", help="Grade on the workers of this Dask scheduler, always confined.")
@click.option("--scores-only", is_flag=True, help="Skip the search for faulty lines, and for similar work.")
@_trust
@click.pass_obj
def grade_class(
    course: Path | None,
    name: str,
    export: Path,
    out: Path,
    roster: Path | None,
    earlier: tuple[Path, ...],
    plain_folder: bool,
    jobs: int | None,
    cluster: str | None,
    scores_only: bool,
    trust: bool,
) -> None:
    """Grade a platform's export, or a folder of submissions."""
    with start_early() as launcher:
        from autograder.classroom import run
        from autograder.classroom.intake import Sources

        [assignment] = _assignments(course, (name,))
        sources = Sources(export, roster, earlier, plain_folder)
        options = run.Options(sources, out, jobs, confined=not trust, scores_only=scores_only, cluster=cluster)
        run.grade_class(assignment, options, launcher)


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port to serve on. Default: any free one.")
def review(folder: Path, port: int) -> None:
    """Read and mark a graded class in the browser. DIR is the --out of grade-class."""
    from autograder.classroom.review.serve import serve

    serve(folder, port)


@main.command()
@click.argument("folders", nargs=-1, required=True, type=_EXISTING, metavar="DIR...")
@click.option("--out", type=_FILE, required=True, help="The CSV to write. Import files go beside it.")
@click.option("--weight", "weights", multiple=True, metavar="NAME=N", help="What NAME is worth. Default: its points.")
@click.option("--drop-lowest", type=click.IntRange(0), default=0, metavar="N", help="Drop each student's lowest N.")
@click.option("--late-days", type=click.IntRange(0), default=0, metavar="N", help="Free late days for the term.")
def gradebook(folders: tuple[Path, ...], out: Path, weights: tuple[str, ...], drop_lowest: int, late_days: int) -> None:
    """Join the output folders of a term into one CSV."""
    from autograder.classroom.term.gradebook import parse_weights, write_gradebook
    from autograder.classroom.term.policy import Policy

    for line in write_gradebook(list(folders), out, parse_weights(weights), Policy(drop_lowest, late_days)):
        click.echo(printable(line))


@main.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--seeds", type=click.IntRange(1), default=20, show_default=True, help="How many students' seeds to try.")
@click.option("--mutate", is_flag=True, help="Also list the small changes to the reference that no check notices.")
@click.pass_obj
def audit(course: Path | None, names: tuple[str, ...], seeds: int, mutate: bool) -> None:
    """Test the checks on solutions whose right score is known."""
    from autograder.authoring import audit_report
    from autograder.authoring.audit import Audit
    from autograder.build.cache import built
    from autograder.build.rehearse import rehearse_as_gradescope
    from autograder.runtime.grading.grader import Grader

    is_sound = True
    for assignment in _assignments(course, names):
        try:
            bundle = built(assignment)
            rehearse_as_gradescope(assignment, bundle)
        except (UnsoundChecks, RehearsalFailed) as error:
            click.echo(f"{assignment.name}\n  FAIL  {printable(str(error))}")
            is_sound = False
            continue
        with Grader(bundle) as grader:
            verdicts = Audit(assignment, grader, seeds, mutate).run()
        click.echo(printable(audit_report.render(assignment.name, verdicts)))
        is_sound &= not audit_report.has_findings(verdicts)
    sys.exit(not is_sound)

"""The same class and the same checks under each tool, on one core."""

from collections.abc import Callable
from pathlib import Path

from benchmarks import overhead, tools
from benchmarks.harness import AUTOGRADER, gradescope_image, megabytes, one_core, table, typical
from benchmarks.homeworks import class_of

SAMPLE = 9  # the part of the class that the notebook tools grade, at over a second each


def run(root: Path) -> None:
    for peer in tools.PEERS:
        tools.environment(peer)
    rows, by_homework = [], overhead.run(root)
    for homework in ("light", "full", "classes"):
        graded = by_homework[homework]
        with one_core():
            students = class_of(overhead.CLASS_SIZE, homework)
            default = tools.ours(root / homework / "default", homework, students, scores_only=False)
            tools.require_agreement(graded, default)
            theirs = [_per_submission(root, tool, homework, graded) for tool in (tools.nbgrader, tools.otter)]
        ours = graded.seconds / len(students)
        rows.append([homework, ours, default.seconds / len(students), *theirs, *(each / ours for each in theirs)])
    header = ["homework", "ours, `--scores-only`", "ours, by default", "nbgrader", "Otter"]
    table("Seconds per submission; all scores agree", [*header, "times faster than nbgrader", "than Otter"], rows)
    _cold(root)


def _per_submission(root: Path, tool: Callable[..., tools.Graded], homework: str, ours: tools.Graded) -> float:
    """Their start-up would weigh more on a sample than on the class, so it is taken out."""
    one = tool(root / homework / f"{tool.__name__}-one", homework, class_of(1, homework))
    sample = tool(root / homework / tool.__name__, homework, class_of(SAMPLE, homework))
    tools.require_agreement(ours, one, sample)
    return (sample.seconds - one.seconds) / (SAMPLE - 1)


def _cold(root: Path) -> None:
    rows = []
    for homework in ("light", "full"):
        course, image = root / homework / "ours", root / homework / "image"
        script = gradescope_image(course / "dist/hw/gradescope.zip", image, class_of(1)["s0000"])
        with one_core():
            command = tools.environment("otter-grader") / "otter"
            otter = typical(command, "run", "class/s0000.ipynb", cwd=root / homework / "otter", runs=3)
            grade = typical(AUTOGRADER, "grade", "hw", "class/s0000", cwd=course, runs=5)
            gradescope = typical("bash", script, AUTOGRADER_ROOT=image, runs=5)
        rows.append([homework, otter, grade, gradescope, otter / grade, otter / gradescope])
    header = [
        "homework",
        "`otter run`",
        "`grade`",
        "`run_autograder`",
        "`grade`, times faster",
        "`run_autograder`, times faster",
    ]
    table("Seconds for one submission from a cold start", header, rows)
    sizes = sum(megabytes(image / part) for part in ("venv", "source")), megabytes(command.parents[1])
    table(
        "Installed, in MB, without Python", ["our Gradescope image", "Otter", "ratio"], [[*sizes, sizes[0] / sizes[1]]]
    )

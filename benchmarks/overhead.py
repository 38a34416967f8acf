"""What we add to the checks' own time, beside a bare gradescope-utils script: one core, start-up included."""

from pathlib import Path

from benchmarks import tools
from benchmarks.harness import one_core, table
from benchmarks.homeworks import HOMEWORKS, class_of

CLASS_SIZE = 100
LARGE_CLASS_SIZE = 400  # shows how much of our overhead is the command's start-up


def run(root: Path) -> dict[str, tools.Graded]:
    """Returns our grading of each homework, for the usual class."""
    tools.environment("gradescope-utils")
    graded, rows = {}, []
    for homework in HOMEWORKS:
        graded[homework], row = _side_by_side(root / homework, homework, CLASS_SIZE)
        rows.append(row)
    rows.append(_side_by_side(root / "large", "light", LARGE_CLASS_SIZE)[1])
    header = ["homework", "class", "floor", "ours, `--scores-only`", "gradescope-utils"]
    table("Seconds per submission; all scores agree", [*header, "our overhead / theirs", "times faster"], rows)
    return graded


def _side_by_side(root: Path, homework: str, size: int) -> tuple[tools.Graded, list[object]]:
    students = class_of(size, homework)
    with one_core():
        runs = [
            tool(root / tool.__name__, homework, students) for tool in (tools.floor, tools.ours, tools.gradescope_utils)
        ]
    tools.require_agreement(*runs)
    floor, ours, script = (run.seconds / size for run in runs)
    return runs[1], [homework, size, floor, ours, script, (ours - floor) / (script - floor), script / ours]

"""What we add to the checks' own time, beside a bare gradescope-utils script: one core, start-up included."""

from pathlib import Path

from benchmarks import tools
from benchmarks.harness import one_core, table
from benchmarks.homeworks import HOMEWORKS, class_of

CLASS_SIZE = 100


def run(root: Path) -> dict[str, tools.Graded]:
    """Returns our grading of each homework."""
    tools.environment("gradescope-utils")
    graded, rows = {}, []
    for homework in HOMEWORKS:
        students = class_of(CLASS_SIZE, homework)
        with one_core():
            runs = [
                tool(root / homework / tool.__name__, homework, students)
                for tool in (tools.floor, tools.ours, tools.gradescope_utils)
            ]
        tools.require_agreement(*runs)
        graded[homework] = runs[1]
        floor, ours, script = (run.seconds / CLASS_SIZE for run in runs)
        rows.append([homework, floor, ours, script, (ours - floor) / (script - floor), script / ours])
    header = ["homework", "floor", "ours, `--scores-only`", "gradescope-utils", "our overhead / theirs", "times faster"]
    table(f"Seconds per submission, for {CLASS_SIZE}; all scores agree", header, rows)
    return graded

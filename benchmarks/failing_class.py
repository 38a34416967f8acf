"""A neural-net class that all fails, beside one that all passes: python -m benchmarks.failing_class"""

import tempfile
from pathlib import Path

from benchmarks.faulty_lines import BUGS, read_set
from benchmarks.harness import AUTOGRADER, REPOSITORY, table, timed, write


def run(root: Path) -> None:
    """Each failing student has another bug. Each passing one hands in the solution that such a bug was made from."""
    bugs = [
        bug for path in sorted(BUGS.glob("*.json")) for bug in read_set(path.stem) if bug.assignment == "neural-net"
    ]
    timed(AUTOGRADER, "--course", REPOSITORY, "build", "neural-net", "--out", root / "dist")

    def grade(name: str, sources: list[str], *options: str) -> float:
        files = {f"s{number:03}/neural_net.py": f"{text}\nSTUDENT = {number}\n" for number, text in enumerate(sources)}
        export, out = write(root / name, files), root / f"{name}-grades"
        return timed(AUTOGRADER, "--course", REPOSITORY, "grade-class", "neural-net", export, "--out", out, *options)

    passing = grade("passing", [bug.correct for bug in bugs])
    rows = [
        ["everyone passes", passing],
        ["everyone fails", grade("failing", [bug.source for bug in bugs])],
        [
            "everyone fails, `--scores-only`",
            grade("scores", [f"{bug.source}\n# again" for bug in bugs], "--scores-only"),
        ],
    ]
    table(f"{len(bugs)} students", ["class", "seconds", "ratio"], [[*row, row[1] / passing] for row in rows])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder))

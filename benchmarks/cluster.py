"""`grade-class --cluster` on loopback: how throughput grows with workers, and how many the command can feed."""

import contextlib
import csv
import resource
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import psutil

from autograder.executors.local import cores
from benchmarks.harness import AUTOGRADER, WEIGHT, our_course, table, timed, write
from benchmarks.homeworks import class_of
from benchmarks.loopback import LoopbackCluster

_ONE_CHECK_COURSE = {
    "assignments/hw/assignment.toml": 'title = "One check"\nmodule = "hw"',
    "solutions/hw/hw.py": "def answer():\n    # BEGIN SOLUTION\n    return 42\n    # END SOLUTION\n",
    "solutions/hw/checks/test_answer.py": f"{WEIGHT}@weight(1)\ndef test(student): assert student.answer() == 42\n",
}
_WAITS_A_SECOND = "import time\ndef answer():\n    time.sleep(1)\n    return 42\n"


def run(root: Path) -> None:
    _growth(root / "growth")
    _feeding(root / "feeding")
    own_cost(root / "cost")


def _growth(root: Path) -> None:
    course, export = our_course(root / "course", "full"), _export(root / "export", class_of(100))
    rows: list[list[object]] = []
    for workers in range(1, cores() + 1):
        here, there = root / f"here-{workers}", root / f"there-{workers}"
        _grade(course, export, here, "--scores-only", "--jobs", workers)
        with _cluster(root / f"cluster-{workers}", workers, threads=1) as cluster:
            _grade(course, export, there, "--scores-only", "--cluster", cluster.address)
        if (here / "grades.csv").read_bytes() != (there / "grades.csv").read_bytes():
            raise RuntimeError("the cluster gave other grades")
        rows.append([workers, _rate(there), _rate(here), _rate(there) / _rate(here)])
    table("Submissions a second, on the full homework", ["workers", "cluster", "local `--jobs`", "ratio"], rows)


def _feeding(root: Path) -> None:
    """Work that sleeps needs no core, so a few cores can stand for many, until grading's own cost fills them."""
    course = write(root / "course", _ONE_CHECK_COURSE)
    rows: list[list[object]] = []
    for workers, threads in ((1, 1), (2, 5), (4, 25)):
        slots = workers * threads
        students = {f"s{number}": _WAITS_A_SECOND for number in range(12 * slots)}
        export, out = _export(root / f"export-{slots}", students), root / f"out-{slots}"
        with _cluster(root / f"cluster-{slots}", workers, threads) as cluster:
            _grade(course, export, out, "--scores-only", "--cluster", cluster.address)
        rows.append([slots, _rate(out)])
    table("On homework that sleeps for a second", ["threads", "submissions a second"], rows)


def own_cost(root: Path, small: int = 50, large: int = 450) -> None:
    """The difference between two sizes of class leaves out the start. Pages and results are included.

    The command and the scheduler also tick over while they wait, which counts here. With few cores they mostly wait,
    so the quick homework, on which they wait least, is nearest to their cost when they feed many workers.
    """
    light, quick = our_course(root / "light", "light"), write(root / "quick", _ONE_CHECK_COURSE)
    timed(AUTOGRADER, "--course", quick, "build")
    quick_class = {f"s{number}": "def answer():\n    return 42\n" for number in range(large)}
    runs = {
        "one quick check": (quick, quick_class, []),
        "the light homework, `--scores-only`": (light, class_of(large), ["--scores-only"]),
        "the light homework": (light, class_of(large), []),
    }
    rows: list[list[object]] = []
    with _cluster(root / "cluster", workers=1, threads=4 * cores()) as cluster:
        scheduler = psutil.Process(cluster.scheduler.pid)

        def processor_seconds(title: str, size: int) -> tuple[float, float]:
            course, students, options = runs[title]
            folder = root / f"{len(rows)}-{size}"
            export = _export(folder / "export", dict(islice(students.items(), size)))
            command_before, scheduler_before = _children_seconds(), sum(scheduler.cpu_times()[:2])
            _grade(course, export, folder / "out", "--cluster", cluster.address, *options)
            return _children_seconds() - command_before, sum(scheduler.cpu_times()[:2]) - scheduler_before

        for title in runs:
            few, many = processor_seconds(title, small), processor_seconds(title, large)
            each = [1000 * (more - less) / (large - small) for less, more in zip(few, many)]
            rows.append([title, *each, round(1000 / max(each))])
    header = ["run", "the command", "the scheduler", "workers fed on one-second homework"]
    table("Milliseconds of processor time for each submission", header, rows)


@contextlib.contextmanager
def _cluster(folder: Path, workers: int, threads: int) -> Iterator[LoopbackCluster]:
    with LoopbackCluster(folder) as cluster:
        for _ in range(workers):
            cluster.add_worker("--nthreads", str(threads))
        cluster.wait_for_workers()
        yield cluster


def _export(folder: Path, students: dict[str, str]) -> Path:
    return write(folder, {f"{name}.py": source for name, source in students.items()})


def _grade(course: Path, export: Path, out: Path, *options: object) -> None:
    timed(AUTOGRADER, "--course", course, "grade-class", "hw", export, "--out", out, *options)
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        if not all(float(row["total"] or 0) for row in csv.DictReader(file)):
            raise RuntimeError(f"some work in {out} got no points")


def _rate(out: Path) -> float:
    """Once all workers are warm: over the second half of the results, by when each was stored."""
    times = sorted(path.stat().st_mtime for path in (out / ".autograder/cache").iterdir())
    times = times[len(times) // 2 :]
    return (len(times) - 1) / (times[-1] - times[0])


def _children_seconds() -> float:
    """Of those that have ended, so not of the cluster."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

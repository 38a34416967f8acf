"""Timing commands, and the files that several benchmarks need."""

import contextlib
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.homeworks import HOMEWORKS

REPOSITORY = Path(__file__).parents[1]
AUTOGRADER = Path(sys.executable).with_name("autograder")
SHARED_CHECKS = Path(__file__).with_name("shared_checks.py").read_text(encoding="utf-8")
MEMORY_CAP_MB = 768  # for all of a command's processes together
WEIGHT = "from gradescope_utils.autograder_utils.decorators import weight\n"


def timed(*command: object, cwd: Path | None = None, statuses: tuple[int, ...] = (0,), **env: object) -> float:
    environment = os.environ | {name: str(value) for name, value in env.items()}
    start = time.perf_counter()
    done = subprocess.run([str(part) for part in command], cwd=cwd, env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode not in statuses:
        raise RuntimeError(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return seconds


def typical(*command: object, runs: int = 7, **options: object) -> float:
    """The median, after a run that warms the disk cache."""
    return statistics.median([timed(*command, **options) for _ in range(runs + 1)][1:])


def processor_seconds(*command: object) -> float:
    """Of all the command's processes. Other work on the machine changes these less than it does the real time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timed(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def peak_memory(*command: object, **env: object) -> tuple[float, float]:
    """Seconds, and the most megabytes that the command's processes held together (proportional set size)."""
    environment = os.environ | {name: str(value) for name, value in env.items()}
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        list(map(str, command)), env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            peak = max(peak, _kilobytes(process.pid))
            if peak > MEMORY_CAP_MB * 1024:
                process.terminate()
                raise RuntimeError(f"{command} took more than {MEMORY_CAP_MB} MB")
            time.sleep(min(max(0.01, (time.perf_counter() - start) / 50), 0.2))
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, peak / 1024


def _kilobytes(pid: int) -> int:
    try:
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("\nPss:")[2].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (OSError, IndexError):  # it has just ended
        return 0
    return own + sum(_kilobytes(int(child)) for child in children)


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def write(root: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def notebook(*cells: tuple[str, dict[str, object]], outputs: tuple[object, ...] = ()) -> str:
    """From each code cell's source and metadata."""
    listed = [
        {
            "cell_type": "code",
            "id": f"c{n}",
            "source": source,
            "metadata": metadata,
            "outputs": outputs,
            "execution_count": None,
        }
        for n, (source, metadata) in enumerate(cells)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps({"cells": listed, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5})


def our_course(root: Path, homework: str) -> Path:
    """The shared checks as an assignment called `hw`, built."""
    config = 'title = "A homework"\nmodule = "neural_net"\n'
    for question, defines in HOMEWORKS[homework].questions.items():
        config += f'[questions.{question}]\ntitle = "{question}"\ndefines = {json.dumps(defines)}\n'
    checks: dict[str, str] = {}
    for name in HOMEWORKS[homework].check_names:
        path = f"solutions/hw/checks/test_{name.partition('_')[0]}.py"
        checks.setdefault(path, f"import shared_checks\n{WEIGHT}")
        checks[path] += f"@weight(1)\ndef test_{name}(student):\n    shared_checks.{name}(student)\n"
    files = {
        "assignments/hw/assignment.toml": config,
        "solutions/hw/neural_net.py": HOMEWORKS[homework].reference,
        "solutions/hw/checks/shared_checks.py": SHARED_CHECKS,
    }
    timed(AUTOGRADER, "--course", write(root, files | checks), "build")
    return root


def gradescope_image(zip_file: Path, root: Path, source: str) -> Path:
    """Set the zip up as Gradescope would, with `source` submitted. Returns the script to run."""
    shutil.unpack_archive(zip_file, root / "source")
    # With a Python that is installed already, as the peers have.
    timed("bash", root / "source/setup.sh", AUTOGRADER_ROOT=root, UV_PYTHON_DOWNLOADS="never")
    write(root, {"submission/neural_net.py": source, "submission_metadata.json": "{}"})
    return root / "source/run_autograder"


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 2**20


def table(title: str, header: list[str], rows: list[list[object]]) -> None:
    cells = [[f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells)]
    print(f"\n{title}\n", *lines, sep="\n", flush=True)

"""The reference is graded confined before any student is."""

import sys
import zipfile

import pytest
from support import REPOSITORY, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
UNCONFINABLE = [sys.executable, REPOSITORY / "tests/fairness/restricted.py", "seccomp", sys.executable]


def test_a_reference_that_fails_only_when_confined_stops_every_command(course, subtests):
    course.write({"factor.txt": "2"})
    course.edit("solutions/hw/hw.py", "2 * a", f"int(open({str(course.root / 'factor.txt')!r}).read()) * a")
    commands = {"build": 1, "audit --seeds 1": 1, "grade hw class/ada": 2, "grade-class hw class --out out": 2}
    for command, status in commands.items():
        with subtests.test(command):
            done = course.run(*command.split())
            told = done.stdout + done.stderr
            assert done.returncode == status, told
            assert "gets 0 of 10 points" in told and "factor.txt" in told and "Traceback" not in told
    assert not (course.root / "dist").exists() and not (course.root / "out/grades.csv").exists()
    assert course.score("--trust") == 10


def test_build_says_which_container_is_needed(course):
    assert "full marks, confined" in (told := course.run("build").stdout) and "0.75 GB" in told
    course.configure("limits.memory_mb = 2000")
    assert "2 CPUs, 3 GB" in course.run("build").stdout


def test_without_confinement_the_author_can_still_build_and_audit(course):
    assert "cannot confine" in course.run("build", within=UNCONFINABLE).stdout
    done = course.run("audit", "--seeds", 1, within=UNCONFINABLE)
    assert "ok    reference gets full marks" in done.stdout, done.stdout + done.stderr


def test_the_demo_works_without_confinement():
    done = run(*UNCONFINABLE[:-1], "/bin/sh", "-c", demo_commands()[0], cwd=REPOSITORY)
    assert done.returncode == 0 and "91 / 100" in done.stdout, done.stderr


def demo_commands():
    lines = run("make", "--dry-run", "demo", cwd=REPOSITORY).stdout.splitlines()
    command = ".venv/bin/autograder"
    return [line.replace(command, f"{sys.executable} -m autograder") for line in lines if line.startswith(command)]


def test_an_unchanged_assignment_is_rehearsed_once(course):
    course.run("build")
    [mark] = course.cache.glob("*/.rehearsed-*")
    written = mark.stat().st_mtime_ns
    assert "full marks, confined" in course.run("build").stdout and course.score() == 10
    assert mark.stat().st_mtime_ns == written
    assert not any("rehearsed" in name for name in zipfile.ZipFile(course.root / "dist/hw/gradescope.zip").namelist())

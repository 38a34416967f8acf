"""Our failure heals, or leaves the work ungraded with the reason. Each test sets its fault up itself."""

import os
import random
import shutil
import sys

import pytest
from support import run

from autograder.build.cache import built
from autograder.course.assignment import Assignment
from autograder.runtime.errors import GraderFault
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.submission.read import read_submission

WRITES = "def double(a):\n    with open('log', 'wb') as log:\n        log.write(bytes(2**21))\n    return 2 * a\n"


def on_a_small_disk(folder):
    """The start of a command that runs Python with 1 MB of room in `folder`."""
    mount = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"', folder]
    if sys.platform != "linux" or run(*mount, "true").returncode:
        pytest.skip("only root, on Linux, can mount a small disk")
    return [*mount, sys.executable]


@pytest.mark.parametrize("files", [{"class/ada/weights.bin": bytes(2**21)}, {"class/ada/hw.py": WRITES}], ids=list)
def test_a_full_disk_is_no_score_and_is_not_remembered(course, files):
    full = on_a_small_disk(course.temporary)
    course.write(files)
    assert course.score() == 10
    done = course.run("grade", "hw", "class/ada", within=full)
    assert (done.returncode, done.stdout) == (2, "")
    assert "No space left" in done.stderr and "TMPDIR" in done.stderr and "Traceback" not in done.stderr
    row = course.grade_class(within=full)["ada"]
    assert row["total"] == "" and "No space left" in row["notes"]
    assert course.grade_class()["ada"]["total"] == "10"


def test_a_failure_never_overwrites_a_good_grade(course):
    full = on_a_small_disk(course.temporary)
    course.write({"class/ada/hw.py": WRITES})
    assert course.grade_class()["ada"]["total"] == "10"
    course.edit("assignments/hw/assignment.toml", "Double", "Twice")  # so that it is graded again
    for _ in range(2):
        row = course.grade_class(within=full)["ada"]
        assert row["total"] == "10" and row["notes"].count("No space left") == 1
    assert [course.grade_class()["ada"][column] for column in ("total", "notes")] == ["10", ""]


def test_a_full_output_folder_gets_one_plain_message(course):
    (course.root / "out").mkdir()
    course.write({f"class/ada/notes{seed}.txt": random.Random(seed).randbytes(2**17).hex() for seed in range(6)})
    done = course.run("grade-class", "hw", "class", "--out", "out", within=on_a_small_disk(course.root / "out"))
    assert done.returncode == 2 and "disk is full" in done.stderr and "Traceback" not in done.stderr


def test_a_missing_part_of_an_export_leaves_the_earlier_grade_or_none(course):
    def export(**students):
        lines = [f"{key}:\n  :submitters:\n  - :name: {name}\n    :sid: {name}\n" for key, name in students.items()]
        course.write({"class/submission_metadata.yml": "".join(lines)})
        return {name: (row["total"], "is missing" in row["notes"]) for name, row in course.grade_class().items()}

    (course.root / "class/ada").rename(course.root / "class/submission_1")
    assert export(submission_1="Ada", submission_2="Bob") == {"Ada": ("10", False), "Bob": ("", True)}
    shutil.rmtree(course.root / "class/submission_1")
    course.write({"class/submission_2/hw.py": "def double(a): return 6"})
    assert export(submission_1="Ada", submission_2="Bob") == {"Ada": ("10", True), "Bob": ("4", False)}
    assert export(submission_3="Ada", submission_2="Bob") == {"Ada": ("10", True), "Bob": ("4", False)}


def test_a_damaged_bundle_is_built_again(course, subtests):
    assert course.score() == 10
    [bundle] = course.cache.iterdir()
    for name, content in [("*/data/held_out.txt", None), ("*/data/held_out.txt", "12"), ("*/private.bin", "")]:
        with subtests.test(name=name, content=content):
            [path] = bundle.glob(name)
            path.unlink() if content is None else path.write_text(content)
            assert course.score() == 10
    assert list(course.cache.iterdir()) == [bundle]


def test_a_bundle_damaged_or_a_zygote_killed_in_mid_run_gives_no_score(course, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(course.cache.parent))
    bundle = built(Assignment(course.root, "hw"))
    work = read_submission(course.root / "class/ada", bundle)
    with Grader(bundle) as grader:
        with Sandbox(bundle, confined=False) as sandbox:
            sandbox._launcher._process.kill()
            with pytest.raises(GraderFault, match="is gone"):
                grader.grade(work, sandbox)
        with Sandbox(bundle, confined=False) as sandbox:
            (bundle.root / "hidden/data/held_out.txt").write_text("12")
            with pytest.raises(GraderFault, match="held_out.txt is missing or has changed"):
                grader.grade(work, sandbox)


def test_a_check_that_cannot_start_gives_no_score(course):
    switch = course.root / "switch"
    course.edit("solutions/hw/checks/test_double.py", "    assert", f"    open({str(switch)!r}).close()\n    assert")
    switch.touch()
    assert course.score() == 10
    switch.unlink()
    done = course.run("grade", "hw", "class/ada")
    assert done.returncode == 2 and "test_hidden cannot run. FileNotFoundError" in done.stderr


@pytest.mark.parametrize("folder", ["site-packages", "working-copy"])
def test_an_upgraded_library_is_recorded_again(course, folder):
    def install(factor):
        course.write({f"{folder}/scaling/factors.py": f"FACTOR = {factor}\n"})
        if folder == "site-packages" or factor == 2:
            course.write({f"{folder}/scaling/__init__.py": "from scaling.factors import FACTOR\n"})

    course.environment["PYTHONPATH"] = course.root / folder
    for solution in ("solutions/hw/hw.py", "class/ada/hw.py"):
        course.edit(solution, "return 2", "import scaling; return scaling.FACTOR")
    (course.root / "solutions/hw/checks/test_double.py").unlink()
    course.edit("assignments/hw/checks/test_double.py", "(student)", "(student, reference)")
    course.edit("assignments/hw/checks/test_double.py", "== 6", "== reference.double(3)")
    for factor in (2, 20):
        install(factor)
        assert course.score() == 4


def test_the_cache_loses_only_old_entries_of_ours(course):
    ours = f"earlier-{'0' * 24}"
    theirs = ["notes.txt", "draft-paper/text.md", f"{ours}.copy/data.csv"]
    course.write({f"cache/nn-autograder/{name}": "" for name in [f"{ours}/hw.py", *theirs]})
    for entry in course.cache.iterdir():
        os.utime(entry, (0, 0))
    assert course.score() == 10
    assert not (course.cache / ours).exists()
    assert all((course.cache / name).exists() for name in theirs)


def test_the_output_folder_loses_no_file_of_anyone_else(course):
    course.grade_class()
    theirs = ["out/notes.txt", "out/results/mine.json", "out/feedback/mine.html"]
    theirs += [f"{folder.relative_to(course.root)}/mine" for folder in (course.root / "out").glob(".*/**/")]
    course.write(dict.fromkeys(theirs, "mine"))
    course.write({"class/ada/hw.py": "def double(a): return a + a"})
    assert course.grade_class()["ada"]["total"] == "10"
    assert [name for name in theirs if not (course.root / name).exists()] == []


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root gives the worker a user id")
def test_the_workers_user_id_is_nobody_elses(tmp_path, monkeypatch):
    import pwd

    from autograder.runtime.confinement import accounts

    monkeypatch.setattr(accounts, "SHARED_FOLDERS", [str(tmp_path)])
    with_a_file = accounts.unused_user(shares_tmp=True)
    (tmp_path / "thesis.txt").touch()
    os.chown(tmp_path / "thesis.txt", with_a_file, 0)
    with_an_account = accounts.unused_user(shares_tmp=True)
    monkeypatch.setattr(pwd, "getpwuid", {with_an_account: "an account"}.__getitem__)
    assert len({with_a_file, with_an_account, accounts.unused_user(shares_tmp=True)}) == 3


def test_the_list_follows_an_edit_and_needs_no_pytest_the_second_time(course):
    assert "Double, 10 points" in course.run("list").stdout
    course.edit("solutions/hw/checks/test_double.py", "weight(6)", "weight(7)")
    assert "Double, 11 points" in course.run("list").stdout
    again = course.run("list", within=[sys.executable, "-X", "importtime"])
    assert "Double, 11 points" in again.stdout and "pytest" not in again.stderr and "numpy" not in again.stderr


def test_a_bundle_that_another_command_built_meanwhile_is_left_in_place(course, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(course.cache.parent))
    assignment = Assignment(course.root, "hw")
    theirs = built(assignment).root
    inode = theirs.stat().st_ino
    monkeypatch.setattr(os, "listdir", lambda path, real=os.listdir: [] if path == course.cache else real(path))
    assert built(assignment).root.stat().st_ino == inode

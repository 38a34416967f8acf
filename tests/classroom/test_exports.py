"""Each platform's layout, and folders that only look like a class."""

import shutil

import pytest
from support import run, write

from autograder.classroom.exports.read import read_export
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.lateness import moment
from autograder.runtime.submission.archive import Archive

DUE = moment("2030-03-01T23:59:00-08:00")


def read(path, **options):
    export = Archive(path)
    platform, hand_ins = read_export(export, list(export.members()), {"tiny"}, DUE, **options)
    return platform, {hand_in.people[0][:2]: hand_in for hand_in in hand_ins}


def files(hand_in):
    return sorted(member.name for member in hand_in.members)


def test_blackboard_counts_the_latest_attempt_and_names_its_student(tmp_path):
    receipt = "Name: Ana Diaz (a_diaz)\r\nAssignment: HW_1\r\nDate Submitted: Friday, March 1, 2030 1:00:00 PM EST\r\n"
    export = {
        "HW_1_a_diaz_attempt_2030-03-01-09-00-00_old.py": "",
        "HW_1_a_diaz_attempt_2030-03-01-13-00-00.txt": receipt,
        "HW_1_a_diaz_attempt_2030-03-01-13-00-00_tiny.py": "",
        "HW_1_a_diaz_attempt_2030-03-01-13-00-00_notes.txt": "",
        "HW_1_bo_attempt_2030-03-01-10-00-00_tiny.py": "",
        "HW_1_bo_attempt_2030-03-02-10-00-00.txt": "Assignment: HW_1\n",
    }
    platform, found = read(write(tmp_path, export))
    assert platform == "Blackboard" and list(found) == [("Ana Diaz", "a_diaz"), ("bo", "bo")]
    ana, bo = found.values()
    assert files(ana) == ["notes.txt", "tiny.py"] and ana.submitted == moment("2030-03-01T18:00:00Z")
    assert bo.submitted == moment("2030-03-02T10:00:00-08:00") and "only an earlier one has tiny.py" in bo.concerns[0]


@pytest.mark.parametrize(
    ("earlier", "later", "time"),
    [
        ("Mar 1, 2030 900 AM", "Mar 1, 2030 1015 AM", "2030-03-01T10:15"),
        ("Mar 1, 2030 1205 AM", "Mar 1, 2030 120 AM", "2030-03-01T01:20"),
        ("Mar 1, 2030 1205 PM", "Mar 1, 2030 105 PM", "2030-03-01T13:05"),
        ("Mar 31, 2030 900 PM", "Apr 1, 2030 900\u202fAM", "2030-04-01T09:00"),
        ("9 March 2030 2359", "10 March 2030 0001", "2030-03-10T00:01"),
    ],
)
def test_brightspace_counts_the_latest_attempt(tmp_path, earlier, later, time):
    export = {f"101-77 - Sam Lee - {earlier}/old.py": "", f"101-77 - Sam Lee - {later}/tiny.py": ""}
    platform, found = read(write(tmp_path, {**export, f"102-77 - Sam Lee - {earlier}/tiny.py": "", "index.html": ""}))
    assert platform == "Brightspace" and list(found) == [("Sam Lee", "101"), ("Sam Lee", "102")]
    assert files(found["Sam Lee", "101"]) == ["tiny.py"]
    assert found["Sam Lee", "101"].submitted == moment(f"{time}-08:00")


def test_a_brightspace_time_in_another_language_is_not_guessed(tmp_path):
    with pytest.raises(UsageError, match="language"):
        read(write(tmp_path, {"101-77 - Sam Lee - 1 mrt 2030 1015/tiny.py": ""}))


@pytest.mark.parametrize("zipped", [False, True])
def test_clones_are_timed_by_their_last_commit_and_nothing_of_theirs_runs(tmp_path, zipped):
    def commit(clone, author, time):
        who = ["-c", f"user.name={author}", "-c", "user.email=a@example.edu", "-c", "commit.gpgsign=false"]
        done = run("git", *who, "commit", "--allow-empty", "-m", "Work", cwd=clone, env={"GIT_COMMITTER_DATE": time})
        assert done.returncode == 0, done.stderr

    folder, witness = tmp_path / "my-hw-submissions", tmp_path / "ran"
    script = write(tmp_path, {"script": f"#!/bin/sh\ntouch {witness}\n"}) / "script"
    script.chmod(0o755)
    for name in ("ana-a", "ana-b"):
        run("git", "init", clone := write(folder / f"my-hw-{name}", {"tiny.py": ""}))
        commit(clone, name, "2030-03-01T10:00:00+0100")
        commit(clone, "github-classroom[bot]", "2030-03-09T10:00:00+0100")
    run("git", "gc", cwd=clone)
    for setting in ("core.fsmonitor", "core.pager", "gpg.program", "diff.external", "core.hooksPath"):
        run("git", "config", setting, script, cwd=clone)
    write(folder, {"my-hw-broken/.git/HEAD": "ref: ../../elsewhere", "my-hw-broken/tiny.py": ""})
    if zipped:
        folder = tmp_path / shutil.make_archive(tmp_path / "clones", "zip", tmp_path, folder.name)
    platform, found = read(folder)
    assert platform == "GitHub Classroom" and not witness.exists()
    on_time = moment("2030-03-01T09:00:00Z")
    assert {id: hand_in.submitted for (_, id), hand_in in found.items()} == {
        "ana-a": on_time,
        "ana-b": on_time,
        "broken": None,
    }
    assert found["broken", "broken"].concerns


def test_canvas_tells_a_number_in_a_name_from_the_user_by_the_other_attachments(tmp_path):
    names = ["ana_41_567899_tiny.py", "kim_42_567900_20231234_tiny.py", "owls_101_43_567901_tiny.py"]
    assert set(read(write(tmp_path, dict.fromkeys(names, "")))[1]) == {("ana", "41"), ("kim", "42"), ("owls_101", "43")}


@pytest.mark.parametrize("names", [["Team A_7", "Red Pandas_8"], ["Owls_7", "Bats_8"], ["Red Pandas_7", "Default"]])
def test_the_number_of_a_moodle_team_is_no_participants(tmp_path, names):
    found = read(write(tmp_path, {f"{name}_assignsubmission_file/tiny.py": "" for name in names}))[1]
    assert [hand_in.identity(hand_in.people[0]).accounts for hand_in in found.values()] == [{}, {}]


def test_gradescope_metadata_in_capitals_with_a_folder_missing(tmp_path):
    metadata = "submission_1:\n  :submitters:\n  - :name: Ana\nsubmission_2:\n  :submitters:\n  - :name: Bo\n"
    found = read(write(tmp_path, {"submission_metadata.YML": metadata, "submission_1/tiny.py": ""}))[1]
    assert not found["Ana", ""].ungraded and "folder is missing" in found["Bo", ""].ungraded
    with pytest.raises(UsageError, match="is empty"):
        read(write(tmp_path, {"submission_metadata.YML": ""}))


@pytest.mark.parametrize(
    "names",
    [
        ["ana_tiny.py", "ana_helpers.py", "bo_tiny.py"],
        ["ana@example.edu_1_handin.py", "ana@example.edu_2_handin.py", "bo@example.edu_1_handin.py"],
        ["ana attempt 1/tiny.py", "ana attempt 2/tiny.py", "bo attempt 1/tiny.py"],
        ["ana 2030-03-01 1015/tiny.py", "bo 2030-03-01 1100/tiny.py"],
        ["Diaz, Ana(ad1)/attachments/tiny.py", "Diaz, Ana(ad1)/timestamp.txt", "Chen, Bo(bc2)/timestamp.txt"],
        ["ana/tiny.py", "bo/tiny.py", "manifest.xml"],
        ["submission_9001/tiny.py", "submission_9002/tiny.py"],
        ["monday/ana/tiny.py", "monday/bo/tiny.py", "friday/cy/tiny.py", "friday/di/tiny.py"],
    ],
)
def test_an_unknown_export_is_questioned(tmp_path, names):
    with pytest.raises(UsageError, match="--plain-folder"):
        read(write(tmp_path, dict.fromkeys(names, "")))
    assert read(tmp_path, is_plain=True)[0] == ""


@pytest.mark.parametrize(
    "names",
    [
        ["ana_tiny.py", "ana_maria_tiny.py"],
        ["student_1_tiny.py", "student_2_tiny.py"],
        ["20301234/tiny.py", "20301235/tiny.py"],
        ["right_1.py", "right_2.py", "wrong_1.py"],
        ["ana/.git/HEAD", "bo/tiny.py", "cy/tiny.py"],
    ],
)
def test_ordinary_names_are_not(tmp_path, names):
    platform, found = read(write(tmp_path, dict.fromkeys(names, "")))
    assert platform == "" and len(found) == len(names)

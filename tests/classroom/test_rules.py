"""The course rules: on their own, in the Gradescope zip, and in the grading of its export."""

import json
import shutil
import sys
import zipfile
from datetime import timedelta

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from support import autograder, replaced, run, write

from autograder.course.assignment import Assignment
from autograder.runtime.errors import BrokenAssignment
from autograder.runtime.gradescope.attempt_limit import Attempts
from autograder.runtime.grading.lateness import DAY, due_on_gradescope, late_penalty, moment
from autograder.runtime.model.config import Rules

DUE = "2030-03-01T23:59:00.000000-08:00"


@pytest.mark.parametrize(
    ("submitted", "lost"),
    [
        ("2030-02-01T00:00:00Z", 0),
        ("2030-03-02 08:14:00.000000000 Z", 0),
        ("2030-03-02T13:44:01+05:30", 15),
        ("2030-03-03T00:14:00-0800", 15),
        ("2030-03-03 00:15 -08:00", 30),
        ("2031-01-01T00:00:00Z", 50),
    ],
)
def test_each_day_begun_after_the_grace_costs_a_share_of_the_maximum(submitted, lost):
    penalty = late_penalty(Rules(late_percent_per_day=30, grace_minutes=15), 50, moment(submitted), moment(DUE))
    assert [line.points for line in penalty] == ([-lost] if lost else [])


def test_a_group_has_the_last_of_its_members_due_dates():
    early, late = ({"assignment": {"due_date": f"2030-03-0{day}T00:00:00Z"}} for day in (1, 5))
    common = {"assignment": {"due_date": DUE}}
    assert due_on_gradescope({**common, "users": [early]}).day == 1
    assert due_on_gradescope({**common, "users": [early, {}]}) == moment(DUE)
    assert due_on_gradescope({**common, "users": [late, {}]}).day == 5


def test_a_due_date_with_no_time_zone_is_an_error(editable_tiny):
    assignment = Assignment(editable_tiny.root, "tiny")
    assignment.config_file.write_text(replaced(assignment.config_file.read_text(), "-08:00", ""))
    with pytest.raises(BrokenAssignment, match=r"assignment.toml:\d+: due has no time zone"):
        assignment.config  # noqa: B018


OUTCOMES = st.sampled_from(["graded", "graded", "graded", "our failure", "never started", "platform failure"])


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.integers(1, 3), st.lists(st.tuples(st.integers(1, 14), OUTCOMES), max_size=14), st.randoms())
def test_only_graded_attempts_count_though_only_the_latest_has_results(limit, steps, random):
    now, history, graded = moment(DUE), [], []
    for number, (hours, outcome) in enumerate(steps, 1):
        now += timedelta(hours=hours)
        shown = [{**past, "results": past["results"] if past is history[-1] else {}} for past in history]
        random.shuffle(shown)
        attempts = Attempts({"created_at": now.isoformat(), "previous_submissions": shown})
        refusal, passed_on = attempts.refusal(limit), {"failed_attempts": attempts.failed}
        assert bool(refusal) == (sum(now - time < DAY for time, _ in graded) >= limit)
        if outcome in ("never started", "platform failure"):
            results = {"score": 0, "extra_data": {"autograder_error": outcome == "never started"}}
        elif refusal:
            assert refusal["score"] == graded[-1][1] and refusal["output"].count("not graded") == 1
            results = {**refusal, "extra_data": refusal["extra_data"] | passed_on}
        elif outcome == "our failure":
            results = attempts.after_failure({"score": 0, "extra_data": {"autograder_error": True, **passed_on}})
            assert results["score"] == (graded[-1][1] if graded else 0)
        else:
            results = {"score": number, "extra_data": passed_on}
            graded.append((now, number))
        past = {"submission_time": now.isoformat(), "score": str(results["score"]), "results": results}
        history.append({**past, "autograder_error": outcome == "platform failure"})


def test_a_regrade_ignores_later_attempts():
    later = [{"submission_time": "2030-03-02T00:30:00-08:00", "score": 1}]
    assert not Attempts({"created_at": DUE, "previous_submissions": later}).refusal(1)


def test_an_attempt_with_no_score_yet_does_not_become_the_score_that_is_kept():
    earlier = [{"submission_time": f"2030-03-01T2{hour}:00:00-08:00", "score": 8 if hour else None} for hour in (0, 1)]
    earlier.append({"submission_time": "2030-03-01T22:00:00-08:00", "score": None})
    assert Attempts({"created_at": DUE, "previous_submissions": earlier}).refusal(2)["score"] == 8
    assert not Attempts({"created_at": DUE, "previous_submissions": earlier[:1]}).refusal(1)


@pytest.fixture(scope="module")
def on_gradescope(tiny, tmp_path_factory):
    """The code, time and results.json of four students' submissions, as the zip grades them."""
    root = tmp_path_factory.mktemp("gradescope")
    assert autograder("build", "tiny", "--out", root, course=tiny.root).returncode == 0
    zipfile.ZipFile(root / "tiny/gradescope.zip").extractall(root / "source")
    (root / "venv").symlink_to(sys.prefix)

    def submit(name, code, time, due=DUE, previous=()):
        user = {"email": f"{name}@Example.edu", "assignment": {"due_date": due}}
        metadata = {"created_at": time, "users": [user], "previous_submissions": list(previous)}
        write(root, {"submission/tiny.py": code, "submission_metadata.json": json.dumps(metadata)})
        # The script would keep matplotlib's cache in the environment, which here is the developer's.
        script = (root / "source/run_autograder").read_text().replace("$root/venv/matplotlib", "$root/matplotlib")
        done = run("bash", "-c", script, env={"AUTOGRADER_ROOT": root})
        assert not done.stderr
        return code, time, json.loads((root / "results/results.json").read_text())

    time = "2030-03-03T10:00:00.000000-08:00"
    late = submit("late", tiny.work(), time)
    previous = [
        {"submission_time": time, "score": 8, "results": late[2]},
        {"submission_time": "2030-03-03T09:00:30.000000-08:00", "score": 0},
    ]
    return {
        "late": late,
        "wrong": submit("wrong", tiny.work(square="0"), time),
        "extended": submit("extended", tiny.work(), time, due="2030-03-03T12:00:00Z"),
        "eager": submit("eager", tiny.work(square="0"), "2030-03-04T08:00:00.000000-08:00", previous=previous),
    }


def test_gradescope_applies_the_rules_and_shows_nothing_hidden(on_gradescope):
    late, wrong, extended, eager = (results for *_, results in on_gradescope.values())
    assert [results["score"] for results in (late, wrong, extended, eager)] == [8, 2, 9, 8]
    assert "\nLate penalty: -2. Submitted 34 h 1 min after" in late["output"]
    assert late["output"] == wrong["output"]
    notice, _, rest = eager["output"].partition("\n\n")
    assert "opens at 2030-03-04 09:01 (UTC-0800)" in notice and rest == late["output"]
    assert eager["tests"] == late["tests"] and eager["leaderboard"] == late["leaderboard"]


def test_its_export_gets_the_same_scores_and_seeds(tiny, on_gradescope, tmp_path):
    export, metadata = tmp_path / "export/assignment_7_export", {}
    for number, (name, (code, time, results)) in enumerate(on_gradescope.items()):
        write(export, {f"submission_{number}/tiny.py": code})
        person = {":name": name, ":sid": f"00{number}", ":email": f"{name}@example.edu"}
        facts = {":submitters": [person], ":created_at": moment(time), ":score": results["score"], ":results": results}
        metadata[f"submission_{number}"] = {**facts, ":history": [facts]}
    del metadata["submission_0"][":results"]["extra_data"]["student_key"]  # so that it comes from the email
    metadata["submission_1"][":submitters"][0][":email"] = "changed@example.edu"
    group = [{":name": "Sam Lee", ":sid": sid, ":email": f"{sid}@example.edu"} for sid in ("017", "018")]
    metadata["submission_8"] = {":submitters": group, ":created_at": moment(DUE) + 9 * DAY, ":score": 1.0}
    metadata["submission_9"] = {":submitters": [{":name": "lost"}], ":score": 0.0}
    write(export, {"submission_8/tiny.py": tiny.work(square="0"), "submission_metadata.yml": yaml.safe_dump(metadata)})
    archive = shutil.make_archive(tmp_path / "export", "zip", export.parent)

    said, rows = tiny.grade(archive, out := tmp_path / "out")
    assert [(row["student"], row["id"], row["late penalty"], row["total"]) for row in rows] == [
        ("eager", "003", "-2", "8"),
        ("extended", "002", "-1", "9"),
        ("late", "000", "-2", "8"),
        ("lost", "", "", ""),
        ("Sam Lee", "017", "-4", "0"),
        ("Sam Lee", "018", "-4", "0"),
        ("wrong", "001", "-2", "2"),
    ]
    assert "differ from Gradescope's: 2" in said and rows[4]["notes"] == "Gradescope gave 1."
    for name in ("late", "wrong"):
        assert tiny.records(out)[name]["leaderboard"]["Draw"] == on_gradescope[name][2]["leaderboard"][0]["value"]

    write(out, {"overrides.csv": "student,extension,points\n17,8,2\nlate@example.edu,2030-03-03 10:00 -08:00,\n"})
    said, rows = tiny.grade(export, out)
    assert "0 graded" in said
    assert [row["total"] for row in rows] == ["8", "9", "10", "", "5", "3", "2"]

"""The zip's own scripts as Gradescope runs them, on an image whose own Python is 3.10."""

import json
import os
import shutil
import sys

import pytest
from support import REFERENCE, REPOSITORY, grade, python, replaced, run, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
SAMPLE = (REPOSITORY / "examples/neural_net.py").read_text(encoding="utf-8")


def test_the_zip_sets_up_and_grades(zips, tmp_path, subtests):
    """One test, because setting up takes most of the time."""
    root = tmp_path / "autograder"
    shutil.unpack_archive(zips / "gradescope.zip", root / "source")
    environment = {"AUTOGRADER_ROOT": root, "PATH": f"{python('3.10').parent}{os.pathsep}{os.environ['PATH']}"}
    done = run("bash", root / "source/setup.sh", env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "the reference gets full marks, confined" in done.stdout
    shutil.copy(root / "source/run_autograder", root)

    def submit(source, email="a@example.edu", previous=()):
        for folder in ("submission", "results"):
            shutil.rmtree(root / folder, ignore_errors=True)
            (root / folder).mkdir()
        metadata = {"created_at": "2030-03-01T21:15:00.000000-08:00", "users": [{"id": 1, "email": email}]}
        metadata["previous_submissions"] = previous
        write(root, {"submission_metadata.json": json.dumps(metadata)})
        write(root, {"submission/neural_net.py": source} if source else {})
        assert run("bash", "run_autograder", cwd=root, env=environment).returncode == 0
        return json.loads((root / "results/results.json").read_text())

    with subtests.test("a correct solution"):
        results = submit(REFERENCE)
        assert results["score"] == sum(test["max_score"] for test in results["tests"]) == 100
        assert sum(test["score"] for test in results["tests"] if test["visibility"] == "after_published") == 40
        assert results["leaderboard"][0]["value"] > 92

    with subtests.test("a mistake costs what it does in `grade`, every time, and hidden inputs are the student's own"):
        results = submit(SAMPLE)
        assert results["score"] == grade("neural-net", write(tmp_path, {"s.py": SAMPLE}) / "s.py")[1]["score"] == 91
        assert results == submit(SAMPLE, "A@Example.edu")
        assert any(test.get("extra_data", {}).get("mistake") for test in results["tests"])
        other = submit(SAMPLE, "b@example.edu")
        assert other["output"] == results["output"]
        assert other["tests"] != results["tests"]

    with subtests.test("pictures fit"):
        results = submit(replaced(REFERENCE, "lr=1.0", "lr=0.001"))
        assert any("<img" in test["output"] for test in results["tests"])
        assert max(len(test["output"]) for test in results["tests"]) < 100_000

    with subtests.test("nothing submitted"):
        results = submit("")
        assert (results["score"], "empty" in results["output"]) == (0, True)

    with subtests.test("our own failure is told as such, and the previous score stands"):
        (root / "source/bundle/hidden/data/digits_held_out.csv").unlink()
        for previous in ([], [{"submission_time": "2030-02-28T10:00:00.000000-08:00", "score": 91}]):
            results = submit(REFERENCE, previous=previous)
            assert results["score"] == (91 if previous else 0) and "not your fault" in results["output"]
            assert results["extra_data"]["autograder_error"] and "digits_held_out" in results["extra_data"]["reason"]

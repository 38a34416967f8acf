"""Loading again is what makes a submission with a bug dear, and with slow set-up it could use up the time."""

from fairness.small_course import having
from support import REFERENCE, REPOSITORY, grading, replaced, write

from autograder.build.cache import built
from autograder.course.assignment import Assignment
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.submission.read import Submission
from autograder.runtime.worker.launcher import Launcher


def test_one_bug_takes_as_many_loads_however_many_questions_build_on_it(tmp_path, monkeypatch):
    starts, start = [], Launcher.start
    source = replaced(REFERENCE, "return X @ W + b", "return X @ W + b[:1, 0]")
    with grading(REPOSITORY, "neural-net") as grade:
        monkeypatch.setattr(Launcher, "start", lambda launcher: starts.append(1) or start(launcher))
        result = grade(write(tmp_path, {"neural_net.py": source}))
    assert {entry.check.question for entry in result.checks if entry.score < entry.check.points} == {"linear"}
    assert len({entry.check.question for entry in result.checks if entry.carried}) > 2
    assert len(starts) == 4  # as it is and corrected, for the public checks and for the hidden ones


def test_an_experiment_that_was_cut_short_does_not_start_again(course):
    bundle = built(Assignment(course, "small"))
    source = having("def sweep():\n    open('started', 'w').close()\n    while True: pass", "sweep()")
    seen = []
    with Sandbox(bundle, confined=True) as sandbox:
        sandbox.start_clock()
        for _ in range(2):
            host = sandbox.host(Submission.of_source(source, bundle))
            host.load()
            seen.append(((sandbox.scratch.path / "started").exists(), host.loaded.notes))
            host.close()
    notes = seen[0][1]
    assert notes and seen == [(True, notes), (False, notes)]

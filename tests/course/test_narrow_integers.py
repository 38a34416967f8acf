"""On Windows, `RandomState` draws 32-bit integers, and so does everything in numpy 1.26. Handouts must still work."""

import numpy as np
import pytest
from support import REPOSITORY

from autograder.build.cache import built
from autograder.course.assignment import Assignment
from autograder.runtime.checks.rng import StableGenerator
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.submission.read import Submission


@pytest.mark.parametrize("name", sorted(path.parent.name for path in REPOSITORY.glob("assignments/*/assignment.toml")))
def test_the_reference_passes_its_handouts_checks(name, monkeypatch):
    bundle, narrowed = built(Assignment(REPOSITORY, name)), []

    def narrowing(function):
        def narrow(*args, **options):
            value = function(*args, **options)
            if getattr(value, "dtype", None) == np.int64 and options.get("dtype", int) is int:
                narrowed.append(function)
                return value.astype(np.int32)
            return value

        return narrow

    for method in ("permutation", "choice", "binomial", "poisson", "multinomial"):
        monkeypatch.setattr(StableGenerator, method, narrowing(getattr(StableGenerator, method)))
    for function in ("array", "arange", "repeat"):
        monkeypatch.setattr(np, function, narrowing(getattr(np, function)))
    handout = Bundle(bundle.root, bundle.public, None)
    with Grader(handout) as grader, Sandbox(handout, confined=False) as sandbox:
        result = grader.grade(Submission.of_source(bundle.private.reference, handout), sandbox)
    assert [(entry.check.id, entry.message) for entry in result.checks if not entry.passed] == []
    assert result.checks and narrowed

"""Accuracy points need real training, and an unfinished handout runs without a traceback."""

import shutil
import sys

import numpy as np
import pytest
from support import REFERENCE, REPOSITORY, grading, run

# It undoes the shuffle by matching columns and classes with the handout's, and trains nothing.
UNSHUFFLE = """
def fit_digits(X, y, rng):
    from course_data import load_digits
    X0, y0 = load_digits()
    X0, y0 = X0[: len(X)], y0[: len(X)]
    columns = (X0[:, :, None] == X[:, None, :]).sum(axis=0).argmax(axis=0)
    classes = np.zeros(10, int)
    classes[y] = y0
    W1, b1, W2, b2 = (np.array(WEIGHTS[name]) for name in ("W1", "b1", "W2", "b2"))
    return {"W1": W1[columns], "b1": b1, "W2": W2[:, classes], "b2": b2[classes]}
"""


def test_weights_trained_elsewhere_earn_only_the_public_points(load_reference, tmp_path):
    net = load_reference("neural-net")
    from course_data import load_digits

    trained = net.fit_digits(
        *load_digits(REPOSITORY / "assignments/neural-net/data/digits.csv"), np.random.default_rng(0)
    )
    weights = {name: array.round(2).tolist() for name, array in trained.items()}
    (tmp_path / "neural_net.py").write_text(f"{REFERENCE}\nWEIGHTS = {weights}\n{UNSHUFFLE}")
    with grading(REPOSITORY, "neural-net") as grade:
        result = grade(tmp_path / "neural_net.py")
    assert [entry.score for entry in result.checks if entry.check.question == "digits"] == [3, 0, 0]


@pytest.mark.parametrize("name", sorted(path.name for path in (REPOSITORY / "assignments").iterdir()))
def test_an_unfinished_stub_says_that_it_is_unfinished(name, tmp_path):
    for folder in (REPOSITORY / "handout", REPOSITORY / "assignments" / name):
        shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    done = run(sys.executable, "-m", name.replace("-", "_"), cwd=tmp_path)
    assert ("yet to write" in done.stdout, done.stderr) == (True, "")

"""pandas, SciPy and scikit-learn: their values on the wire, in assertions and in a graded course."""

import datetime

import numpy as np
import pytest
from support import CHECK_IMPORTS, grading, replaced, write

from autograder import assert_close
from autograder.runtime.checks.failure import Failure
from autograder.runtime.protocol.wire import Decoder, Encoder

pd = pytest.importorskip("pandas", reason="pandas is not installed")
sparse = pytest.importorskip("scipy.sparse", reason="SciPy is not installed")

DAYS = pd.date_range("2024-03-30", periods=3, tz="Europe/Paris", name="day")
COLUMNS = {
    "floats": [1.5, np.nan, 3],
    "small": np.array([1, 2, 3], np.int8),
    "text": ["a", None, "c"],
    "objects": pd.Series(["a", [1], datetime.date(2024, 1, 1)], dtype=object),
    "nullable": pd.array([1, None, 3], "Int32"),
    "flags": pd.array([True, None, False], "boolean"),
    "strings": pd.array(["a", None, "c"], "string"),
    "grades": pd.Categorical(["b", None, "a"], ["b", "a", "z"], ordered=True),
    "bins": pd.cut([1, 2, 3], 2),
    "times": pd.to_datetime(["2024-01-01", None, "2024-01-03"]),
    "zoned": DAYS,
    "spans": pd.to_timedelta([1, 2, None], "h"),
    "months": pd.period_range("2024-01", periods=3, freq="M"),
    "mostly zero": pd.arrays.SparseArray([0, 0, 2]),
}
FRAME = pd.DataFrame(COLUMNS)
FRAMES = {
    "every dtype": FRAME,
    "empty": FRAME[:0],
    "no columns": FRAME[[]],
    "one dtype": pd.DataFrame(np.eye(3, dtype=np.float32), DAYS, ["a", "a", 7]),
    "levels": FRAME.groupby(["grades", "small"], observed=True).agg({"floats": ["min", "max"]}),
    **{f"indexed by {name}": FRAME.set_index(name) for name in COLUMNS if name not in ("objects", "mostly zero")},
}


def crossed(value):
    encoder = Encoder(pytest.fail)
    decoder = Decoder(encoder.frame(encoder.pack(value)), pytest.fail)
    return decoder.unpack(decoder.message)


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_crosses_with_its_labels_and_dtypes(name):
    frame = FRAMES[name]
    pd.testing.assert_frame_equal(crossed(frame), frame, check_exact=True, check_index_type=True)
    assert_close(crossed(frame), frame)
    for _, column in frame.items():
        pd.testing.assert_series_equal(crossed(column), column)


def test_single_values_cross():
    for value in (*FRAME.iloc[0], *FRAME.iloc[1], *FRAME.dtypes):
        assert repr(crossed(value)) == repr(value)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"])
@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.coo_matrix])
def test_a_sparse_matrix_keeps_its_type(kind, form):
    matrix = kind(np.array([[0, 1, 0], [2, 0, 3]], np.float32)).asformat(form)
    assert (type(crossed(matrix)), crossed(matrix).dtype) == (type(matrix), np.float32)
    assert_close(crossed(matrix), matrix)


def test_indices_outside_a_sparse_matrix_are_refused():
    matrix = sparse.coo_array(np.eye(2))
    matrix.row[0] = 10**6
    with pytest.raises(ValueError):
        crossed(matrix)


PEOPLE = pd.DataFrame({"age": [30.0, np.nan], "town": ["Oslo", "Lima"]}, index=["ann", "bo"])


@pytest.mark.parametrize(
    "actual, message",
    [
        (PEOPLE.rename(columns={"age": "Age"}), "has the columns ['Age', 'town']; expected ['age', 'town']"),
        (PEOPLE.reset_index(drop=True), "has the index [0, 1]; expected ['ann', 'bo']"),
        (PEOPLE[::-1], "in another order"),
        (PEOPLE.fillna({"age": 0}), "['age'] has 1 wrong of 2 values"),
        (PEOPLE.assign(town=["Oslo", "Rome"]), "expected 'Lima', got 'Rome'"),
        (PEOPLE.to_numpy(), "should be a DataFrame, but is an array"),
    ],
)
def test_assert_close_compares_labels_and_text(actual, message):
    with pytest.raises(Failure) as failure:
        assert_close(actual, PEOPLE)
    assert message in str(failure.value)


SOLUTION = """
import numpy as np
import pandas as pd
import scipy.sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


class Centre(TransformerMixin, BaseEstimator):
    def __init__(self):
        self.shift = 0

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X - self.shift


def clean(frame):
    # BEGIN SOLUTION
    return frame.fillna(0)
    # END SOLUTION


def ordered(names):
    return np.sort(names)


def double(matrix):
    matrix *= 2
    return matrix


def classifier():
    return make_pipeline(Centre(), LogisticRegression())


def fit(estimator, X, y):
    estimator.fit(X, y)
"""
CHECKS = """
from collections.abc import Iterable

import pandas as pd
import scipy.sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

X = np.arange(40.0).reshape(20, 2)
Y = X[:, 0] > 19


@weight(1)
def test_clean(student, reference):
    frame = pd.DataFrame({"age": [1, None], "town": ["a", "b"]})
    assert_close(assert_unchanged(student.clean, frame), reference.clean(frame))


@weight(1)
def test_ordered(student):
    assert_close(assert_unchanged(student.ordered, np.array(["b", "a"])), np.array(["a", "b"]))


@weight(1)
def test_sparse(student):
    matrix = scipy.sparse.csr_array(np.eye(2))
    assert scipy.sparse.issparse(student.double(matrix)) and matrix[0, 0] == 2


@weight(1)
def test_shift(student):
    centre = student.Centre()
    assert isinstance(centre, BaseEstimator) and isinstance(centre, TransformerMixin)
    assert not isinstance(centre, (Pipeline, Iterable))
    centre.shift = 1
    assert_close(centre.transform(X), X - 1)


@weight(1)
def test_students_estimator(student):
    assert cross_val_score(student.classifier(), X, Y, cv=2).mean() > 0.6


@weight(1)
def test_checks_estimator(student):
    pipeline = make_pipeline(StandardScaler(), DecisionTreeClassifier())
    student.fit(pipeline, X, Y)
    assert_close(pipeline[0].mean_, [19, 20])
    assert_accuracy(pipeline.predict(X), Y, 1.0)
"""
BUSY = """
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
import scipy.signal, scipy.stats
X = np.eye(10)
SCORE = GridSearchCV(RandomForestClassifier(3, n_jobs=-1), {"max_depth": [1]}, cv=2, n_jobs=2).fit(X, [0, 1] * 5)
CENTRES = KMeans(2).fit(X).cluster_centers_
HOUR = pd.Timestamp("2024-01-01", tz="UTC").tz_convert("Asia/Tokyo").hour
def clean(frame):
    return frame.fillna(HOUR - 9 + 0 * SCORE.best_score_ * CENTRES.sum())
"""


def test_a_course_of_tables_and_estimators(tmp_path):
    pytest.importorskip("sklearn", reason="scikit-learn is not installed")
    files = {
        "assignments/hw/assignment.toml": 'title = "Tables"\nmodule = "hw"',
        "assignments/hw/checks/test_all.py": CHECK_IMPORTS + CHECKS,
        "solutions/hw/hw.py": SOLUTION,
        "busy/hw.py": SOLUTION + BUSY,
        "in place/hw.py": replaced(
            replaced(SOLUTION, "return frame.fillna(0)", "frame.fillna(0, inplace=True); return frame"),
            "return np.sort(names)",
            "names.sort(); return names",
        ),
        "renamed/hw.py": SOLUTION.replace("self.shift", "self.shift_"),
    }
    with grading(write(tmp_path, files), "hw") as graded:
        busy, in_place, renamed = (graded(tmp_path / name) for name in ("busy", "in place", "renamed"))
    assert busy.passed and not busy.blocked, (busy.blocked, busy.notes, [entry.message for entry in busy.checks])
    assert [entry.message for entry in in_place.checks if not entry.passed] == [
        f"{name} changed its first argument, which belongs to its caller." for name in ("clean", "ordered")
    ]
    (entry,) = (entry for entry in renamed.checks if not entry.passed)
    assert entry.message == "Centre.shift is not defined." and "shift_" in entry.hint

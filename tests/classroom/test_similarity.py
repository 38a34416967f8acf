"""Similar work: what is listed, what is not, and where it is shown."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import REPOSITORY, write

from autograder.classroom.similarity.collect import Profiler
from autograder.classroom.similarity.features import features_of
from autograder.classroom.similarity.pairs import similar_pairs
from autograder.classroom.similarity.work import ComparedWork, Origin

CLASS = REPOSITORY / "benchmarks/similar_class"
STUB = (REPOSITORY / "assignments/neural-net/neural_net.py").read_text(encoding="utf-8")
NAMES = frozenset(line[4:].partition("(")[0] for line in STUB.splitlines() if line.startswith("def "))
PROFILER = Profiler(NAMES, frozenset(features_of([STUB], NAMES)), frozenset())
MARKUP = "<img src=x onerror=alert(1)>"


def solution(name):
    return (CLASS / f"submissions/{name}.py").read_text(encoding="utf-8")


def pairs_among(sources):
    profiles = {name: PROFILER.profile({name: source.encode()}, []) for name, source in sources.items()}
    works = [ComparedWork(Origin.CLASS, name, name, profile) for name, profile in profiles.items()]
    return {(pair.student, pair.other) for pair in similar_pairs(works)}


def test_disguised_copies_stand_out_among_independent_solutions():
    found = pairs_among({path.stem: path.read_text(encoding="utf-8") for path in (CLASS / "submissions").iterdir()})
    copies = {(facts["of"], name) for name, facts in json.loads((CLASS / "copies.json").read_text()).items()}
    assert len(found & copies) >= 14 and len(found - copies) <= 1


def test_names_order_comments_layout_and_cells_change_no_feature():
    plain = "import numpy as np\ndef f(x):\n    a = np.exp(x)\n    b = x.sum()\n    return a / b\ndef g(x): return -x\n"
    cells = [
        "%matplotlib inline\nimport numpy as xp",
        'def minus(v):\n    "Negates."\n    return -v',
        "def ratio(v):\n  low = v.sum()  # all\n  top = xp.exp(\n    v)\n  return (top / low)",
    ]
    assert features_of(cells, ()).keys() == features_of([plain], ()).keys()


def test_a_syntax_error_hides_only_its_own_function():
    assert pairs_among({"a": solution("a03"), "b": f"def broken(:\n{solution('a03')}", "c": solution("a04")}) == {
        ("a", "b")
    }


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(
    st.lists(st.sampled_from(["def f(x):", "\n", "\r", "\f", "  ", "x", "=", "[", "]", "{**x}", "9" * 400, "%a", "\0"]))
)
def test_any_text_can_be_compared(parts):
    assert pairs_among({"a": "".join(parts), "b": STUB}) == set()


def test_the_stub_and_short_or_common_code_count_for_nothing():
    sigmoid = "import numpy as np\ndef sigmoid(a):\n    return 1 / (1 + np.exp(-a))\n"
    assert not pairs_among({"a": STUB, "b": STUB, "c": sigmoid, "d": sigmoid})
    from_the_lecture = solution("b11")
    assert not pairs_among({f"s{n}": from_the_lecture + solution(f"a{n:02}") for n in range(1, 13)})


def test_a_ring_of_copies_does_not_become_common():
    honest = {f"s{n}": solution(f"b{n:02}") for n in range(1, 11)}
    found = pairs_among(honest | {f"ring{n:02}": solution("a03") for n in range(30)})
    assert found == {("ring00", f"ring{n:02}") for n in range(1, 30)}


@pytest.fixture(scope="module")
def compared(tiny, tmp_path_factory):
    root = tmp_path_factory.mktemp("compared")
    course = type(tiny)(root / "course")
    write(course.root, {"solutions/tiny/alternatives/long.py": tiny.work() + solution("c07")})
    notebook = {"cells": [{"cell_type": "code", "source": text} for text in (tiny.work(), solution("b01"))]}
    export = {
        f"{MARKUP}.py": tiny.work() + solution("b21"),
        "notebook.ipynb": json.dumps(notebook),
        "online.py": tiny.work() + solution("c21"),
        "heir.py": tiny.work() + solution("a21"),
        "partner.py": tiny.work() + solution("b11"),
        "mate.py": tiny.work() + solution("b11"),
        "odd.py": tiny.work(double="2.37 * x") + solution("a04"),
        "odder.py": tiny.work(double="x * 1.37 + x") + solution("b02"),
        "known.py": tiny.work(double="x + 2"),
        "known too.py": tiny.work(double="2 + x"),
    }
    write(root, {"spring/old hand.py": solution("a07"), "roster.csv": "name,team\npartner,Owls\nmate,Owls\n"})
    arguments = write(root / "export", export), root / "out", "--roster", root / "roster.csv"
    return course, arguments, course.grade(*arguments, "--earlier", root / "spring")[1]


def test_each_kind_of_match_is_listed_and_teams_are_not(compared):
    course, (_, out, *_), _ = compared
    rows = course.rows(out / "similar.csv")
    assert {(row["student"], row["other"], row["same wrong answer"]) for row in rows} == {
        (MARKUP, "notebook", ""),
        ("online", "reference", ""),
        ("heir", "old hand", ""),
        ("odd", "odder", "double"),
    }
    assert all("not proof" in row["notes"] for row in rows)


def test_the_report_leads_to_the_passages_side_by_side(compared, page):
    page.goto((compared[1][1] / "report.html").as_uri())
    page.locator("#similar tr", has_text=MARKUP).locator("a").click()
    left, right = page.locator("section:target .sides").first.locator(".listing").all()
    assert MARKUP in left.inner_text() and "notebook.ipynb, cell 2" in right.inner_text()
    assert left.locator(".match").count() and right.locator(".match").count()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]


def test_it_reaches_no_score_and_no_student(compared, tmp_path):
    course, (export, out, *options), rows = compared
    assert course.grade(export, tmp_path, *options, "--scores-only")[1] == rows
    assert not list(tmp_path.glob("similar.*"))
    for page in (*out.glob("feedback/heir*"), *out.glob("results/heir*")):
        assert "old hand" not in page.read_text() and "similar" not in page.read_text().lower()

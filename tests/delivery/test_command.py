"""The command line, and the feedback that it writes."""

import sys

import pytest
from support import REFERENCE, REPOSITORY, autograder, grade, replaced, run, write


def test_help_imports_nothing_heavy():
    done = run(sys.executable, "-X", "importtime", "-m", "autograder", "--help")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "pytest", "matplotlib", "jinja2", "nbformat", "msgspec", "yaml"}


def test_list_finds_the_course_from_a_folder_inside_it():
    lines = autograder("list", course=None, cwd=REPOSITORY / "docs").stdout.splitlines()
    assert sum(line.endswith(", 100 points") for line in lines) == 5
    start = lines.index("neural-net: A neural network from scratch, 100 points") + 1
    assert [line.split()[:2] for line in lines[start : start + 7]] == [
        pair.split()
        for pair in ("sigmoid 10", "linear 15", "softmax 15", "forward 15", "backward 20", "sgd 15", "digits 10")
    ]


@pytest.mark.parametrize("arguments", [["grade", "nope", "README.md"], ["build", "nope"], ["audit", "nope"]])
def test_a_wrong_call_gets_one_plain_message(arguments):
    done = autograder(*arguments, cwd=REPOSITORY)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "neural-net" in done.stderr


def test_an_account_without_a_home_can_grade(tmp_path):
    assert autograder("new", "hw", course=tmp_path).returncode == 0
    nowhere = {"XDG_CACHE_HOME": tmp_path / ".gitignore" / "cache"}
    assert "10 / 10" in autograder("grade", "hw", tmp_path / "solutions/hw/hw.py", course=tmp_path, env=nowhere).stdout


def test_the_readme_shows_the_demos_real_report():
    report = autograder("grade", "neural-net", REPOSITORY / "examples/neural_net.py").stdout
    assert report.partition("\nLeaderboard")[0] in (REPOSITORY / "README.md").read_text(encoding="utf-8")


def test_one_cause_is_told_once_with_only_the_students_lines(tmp_path):
    source = replaced(REFERENCE, "return np.exp(-np.logaddexp(0, -a))", "return np.reshape(a, (17, 19))")
    report, results = grade("neural-net", write(tmp_path, {"neural_net.py": source}) / "neural_net.py")
    assert results["score"] >= 90
    assert report.count("ValueError") == report.count(".py, line") == 1
    assert report.count("return np.reshape(a, (17, 19))") == 1


def test_the_feedback_page_has_pictures_and_keeps_text_as_text(tmp_path, page):
    noise = "print('<script>alert(1)</script>'); return params\n"
    source = f"{REFERENCE}\n\ndef sgd_step(params, grads, lr):\n    {noise}"
    grade("neural-net", write(tmp_path, {"neural_net.py": source}) / "neural_net.py", "--html", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert "<script>alert(1)</script>" in page.inner_text("body")
    assert page.locator("h2").first.inner_text().startswith("Fix this first")
    assert page.evaluate("document.images[0].naturalWidth") > 0

"""A small term, from three platforms' exports to the gradebook."""

import shutil

import pytest
from support import autograder, replaced, write

from autograder.classroom.import_files import Column, Grades, render
from autograder.classroom.term.policy import Policy, Score

HEADER = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
ANA, BO = '"Díaz, Ana",11,001,adiaz,A\n', '"Chen, Bo",12,002,bchen,A\n'
SAMS = '"Lee, Sam",13,003,slee1,A\n"Lee, Sam",14,004,slee2,A\n'
JO = '"Park, Jo",15,005,jpark,A\n'


@pytest.fixture(scope="module")
def term(tiny, tmp_path_factory):
    """Bo drops out after hw1, Jo joins after it, and two students are called Sam Lee."""
    root = tmp_path_factory.mktemp("term")
    course = type(tiny)(root / "course").root
    for name in ("hw1", "hw2", "hw3"):
        for side in ("assignments", "solutions"):
            shutil.copytree(course / side / "tiny", course / side / name)
        config = course / f"assignments/{name}/assignment.toml"
        config.write_text(replaced(config.read_text(), '"Tiny"', f'"{name.upper()}"'))
    right, four, six = tiny.work(), tiny.work(square="0"), tiny.work(double="0 * x")
    files = {
        "early.csv": HEADER + ANA + BO + SAMS,
        "late.csv": HEADER + ANA + SAMS + JO,
        "hw1/diazana_11_501_tiny.py": right,
        "hw1/chenbo_12_502_tiny.py": four,
        "hw1/leesam_13_503_tiny.py": six,
        "hw1/leesam_14_504_tiny.py": right,
        "hw2/HW2_adiaz_attempt_2030-03-03-10-00-00_tiny.py": right,  # two days late
        "hw2/HW2_slee2_attempt_2030-03-01-10-00-00_tiny.py": four,
        "hw2/HW2_jpark_attempt_2030-03-01-10-00-00_tiny.py": right,
        "hw3/201-7 - Ana Diaz - Mar 1, 2030 900 AM/tiny.py": six,
        "hw3/202-7 - Sam Lee - Mar 1, 2030 900 AM/tiny.py": right,
        "hw3/203-7 - Jo Park - Mar 1, 2030 900 AM/tiny.py": four,
    }
    write(root, files)

    def command(*arguments):
        done = autograder(*arguments, course=course, cwd=root)
        assert done.returncode == 0, done.stderr
        return done.stdout

    for name, roster in (("hw1", "early.csv"), ("hw2", "late.csv"), ("hw3", "late.csv")):
        command("grade-class", name, name, "--out", f"out/{name}", "--roster", roster, "--scores-only")
    return root, command


def test_a_term(term, tiny):
    root, command = term

    def gradebook(*options):
        said = command("gradebook", "out/hw1", "out/hw2", "out/hw3", "--out", "term.csv", *options)
        rows = tiny.rows(root / "term.csv")
        return said, {
            row["id"]: [row[name] for name in ("hw1", "hw2", "hw3", "total", "points available")] for row in rows
        }

    absent = next(row for row in tiny.rows(root / "out/hw2/grades.csv") if row["id"] == "13")
    assert absent["total"] == "0" and "no submission" in absent["notes"] and absent["points available"] == "10"

    # Brightspace does not say which Sam Lee handed in hw3, so neither has a total.
    said, rows = gradebook()
    assert "No total for Lee, Sam (13). hw3: ungraded." in said
    assert rows["13"] == ["6", "0", "", "", ""] and rows["14"] == ["10", "4", "", "", ""]
    assert [row["ID"] for row in tiny.rows(root / "term-canvas.csv")] == ["", "12", "11", "15"]

    settled = replaced(HEADER, "Section", "Section,alias") + ANA + replaced(SAMS, "slee2,A", "slee2,A,202") + JO
    write(root, {"late.csv": settled})
    command("grade-class", "hw3", "hw3", "--out", "out/hw3", "--roster", "late.csv", "--scores-only")

    # A regrade, with the roster remembered.
    (root / "early.csv").unlink()
    write(root, {"hw1/leesam_13_600_tiny-1.py": tiny.work()})
    said = command("grade-class", "hw1", "hw1", "--out", "out/hw1", "--scores-only")
    assert "moved since the last run: 1.\n  Lee, Sam (13): 6 -> 10 (double)\n" in said
    assert 'id="regraded"' in (root / "out/hw1/report.html").read_text()

    assert gradebook()[1] == {
        "11": ["10", "8", "6", "24", "30"],
        "12": ["4", "", "", "4", "10"],
        "13": ["10", "0", "0", "10", "30"],
        "14": ["10", "4", "10", "24", "30"],
        "15": ["", "10", "4", "14", "20"],
    }
    assert [list(row.values())[5:] for row in tiny.rows(root / "term-canvas.csv") if row["ID"] in ("", "15")] == [
        ["10", "10", "10", "100"],
        ["EX", "10", "4", "70"],
    ]
    rows = gradebook("--late-days=1", "--drop-lowest=1", "--weight=hw1=20", "--weight=hw2=50", "--weight=hw3=30")[1]
    assert rows["11"] == ["10", "9", "6", "65", "70"] and rows["14"] == ["10", "4", "10", "50", "50"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["out/hw1", "out/hw2", "--weight", "hw1=1"], "--weight hw1=1 --weight hw2=1"),
        (["out/hw1", "--drop-lowest", "1"], "would leave none"),
        (["out/hw1", "hw2"], "hw2"),
    ],
)
def test_gradebook_refuses(term, arguments, complaint):
    done = autograder("gradebook", *arguments, "--out", "refused.csv", cwd=term[0])
    assert done.returncode == 2 and complaint in done.stderr and not (term[0] / "refused.csv").exists()


def test_a_question_that_waits_for_a_mark_is_not_a_zero(editable_tiny, tmp_path):
    config = editable_tiny.root / "assignments/tiny/assignment.toml"
    config.write_text(config.read_text() + "\n[questions.essay]\nhand_marked = 5\n")
    files = {"export/ana.py": editable_tiny.work(), "roster.csv": "name\nAna\nBo\n"}
    write(tmp_path, {**files, "out/overrides.csv": "student,points\nana,50\n"})
    assert editable_tiny.run(tmp_path / "export", tmp_path / "out", "--roster", tmp_path / "roster.csv").returncode == 0
    assert "adds 50, which makes 60 of 15" in editable_tiny.rows(tmp_path / "out/grades.csv")[0]["notes"]
    said = autograder("gradebook", tmp_path / "out", "--out", tmp_path / "term.csv").stdout
    assert "No total for Ana. tiny: unmarked (essay)." in said
    rows = editable_tiny.rows(tmp_path / "term.csv")
    assert [(row["tiny"], row["total"], row["tiny available"]) for row in rows] == [("", "", "15"), ("0", "0", "15")]


def test_free_days_go_where_they_give_back_most():
    scores = {"a": Score(0, 10, 10, (0, 5)), "b": Score(8, 10, 10, (1, 2)), "c": Score(10, 10, 10)}
    assert Policy(late_days=1).apply(scores).free_days == {"b": 1}
    assert Policy(late_days=2).apply(scores).free_days == {"a": 2}
    assert Policy(late_days=2, drop_lowest=1).apply(scores).free_days == {"b": 2}


def test_moodle_is_given_what_it_will_accept_and_nothing_that_erases():
    def rows(name):
        students = [Grades("A", "", {"Moodle": "8"}, [12], "-2 for style"), Grades("B", "", {"Moodle": "9"}, [3])]
        lines = render(name, [Column("HW", 10)], [*students, Grades("Team", "", {}, [5])]).decode().splitlines()
        return [line.split(",") for line in lines[1:]]

    assert [(id, grade) for id, grade, _ in rows("moodle.csv")] == [("Participant 8", "10"), ("Participant 9", "3")]
    [(id, _, modified, comment)] = rows("moodle-comments.csv")
    assert (id, comment) == ("Participant 8", "-2 for style") and modified.endswith(" +0000")

"""Marks, made through the server's forms: where they go, and what they survive."""

import json
import re
import zipfile
from pathlib import Path

from support import autograder, replaced, write

from autograder.classroom.output import Output
from autograder.classroom.publish import publish
from autograder.classroom.store.graded import Store
from autograder.classroom.store.marks import Key, Marker, Marks, PointsChange


def test_a_question_waits_empty_and_its_students_stay_out_of_the_import(original):
    row = original.rows()["Łukasz Nowak"]
    assert (row["double"], row["square"], row["why"], row["total"]) == ("4", "6", "", "")
    assert "why" in row["notes"]
    assert not original.rows("moodle.csv")
    said = autograder("list", course=original.root / "course").stdout
    assert "Tiny, 15 points" in said and "manual rubric" in said


def test_marks_reach_every_file_without_the_export_or_the_course(graded):
    graded.export.rename(graded.root / "gone")
    (graded.root / "course").rename(graded.root / "gone too")
    with graded.served() as server:
        dana = server.marker("Dana")
        dana.post("/mark/why/1/rubric", points="-1", text="A step is missing")
        item = re.search(r'name="item" value="(\d+)"', dana.page)[1]
        dana.mark("Ana Ruiz", item=item, group="yes", comment="Say which rule.")
        dana.mark("Sam Lee", do="zero", group="yes")
        assert "4 of 8 marked" in dana.page and "Saved by Dana" in dana.page
        dana.post("/mark/why/1/rubric", slot=item, seen=item, points="-1,5", text="A step is missing")
        dana.post("/student/5/adjust/square", points="+2", reason="Nearly right")
        dana.post("/student/5/comment", file="tiny.py", line=6, text="This adds.")
    marks = {name: row["why"] for name, row in graded.rows().items() if row["total"]}
    assert marks == {"Ana Ruiz": "3.5", "Bo Chen": "3.5", "Sam Lee": "0", "Zed Blank": "0"}
    imported = {name[-3:]: row["Grade"] for name, row in graded.rows("moodle.csv").items()}
    assert imported == {"801": "9.5", "802": "9.5", "805": "5", "807": "6"}
    page = graded.feedback("Bo Chen").read_text()
    assert (
        "9.5 / 15" in page and "A step is missing (−1.5)" in page and "Say which rule." in page and "Dana" not in page
    )
    assert all(text in graded.feedback("Sam Lee").read_text() for text in ("Nearly right", "This adds."))


def test_a_mark_survives_a_kill_and_a_regrade_and_is_flagged_if_the_answer_changes(graded):
    with graded.served() as server:
        dana = server.marker("Dana")
        dana.mark("Sean O’Brien", do="full")
        dana.post("/student/1/adjust/double", points="1", reason="Close")
        dana.mark("Łukasz Nowak", points="3")
        server.process.kill()
    graded.hand_in("Łukasz Nowak", {"answers.md": "## why\nA better answer."})
    graded.hand_in("Ana Ruiz", {"tiny.py": "def double(x):\n    return 2 * x\n"})
    [folder] = graded.export.glob("Sean*")
    folder.rename(folder.with_name(replaced(folder.name, "Sean", "Séan")))
    with graded.served() as server:
        dana = server.marker("Dana")
        assert "changed since" not in dana.open_answer("Łukasz Nowak")
        graded.grade("--scores-only")
        rows = graded.rows()
        assert dana.mark(points="1") == 409  # her page still showed the old answer
        assert "changed since this mark" in dana.open_answer("Łukasz Nowak") and "A better answer." in dana.page
        dana.mark(do="keep", points="3")
    assert (rows["Séan O’Brien"]["total"], rows["Séan O’Brien"]["notes"]) == ("15", "")
    assert rows["Łukasz Nowak"]["why"] == "3" and "has changed" in rows["Łukasz Nowak"]["notes"]
    assert rows["Ana Ruiz"]["double"] == "5" and "when it was adjusted" in rows["Ana Ruiz"]["notes"]
    assert graded.rows()["Łukasz Nowak"]["why"] == "3" and "changed" not in graded.rows()["Łukasz Nowak"]["notes"]


def test_a_mark_made_during_diagnosis_is_published_with_it(graded):
    with Store(graded.out) as store, (output := Output(graded.out)).claimed("tiny", [], print):
        change = {Key("change", 2, "double"): PointsChange(1, "Made meanwhile", 0)}
        Marks(store.database).save(Marker("1", "Dana"), "An adjustment", change)
        publish(store, output, only=[1])
    assert "Made meanwhile" in graded.feedback("Bo Chen").read_text()


def test_slips_and_clashes_are_stopped_and_anything_can_be_undone(graded, eventually):
    with graded.served() as server:
        dana, eli = server.marker("Dana"), server.marker("Eli")
        assert dana.mark("Łukasz Nowak", points="50") == 422 and "has 5 to give" in dana.page
        assert [dana.mark(points=text) for text in ("nan", "1e9", "four", "-1")] == [400, 400, 400, 422]
        assert dana.post("/student/8/adjust/double", points="1", reason="Extra") == 422
        assert dana.post("/student/8/adjust/double", points="-1", reason="") == 400

        eli.open_answer("Łukasz Nowak")
        assert dana.mark(points="6", confirmed="yes") == 200
        assert eli.mark(points="2") == 409 and "Dana" in eli.page
        eventually(lambda: graded.rows()["Łukasz Nowak"]["why"] == "6")
        assert "6 of 5" in graded.rows()["Łukasz Nowak"]["notes"]
        assert eli.mark("Łukasz Nowak", points="2") == 200
        assert dana.undo() == 409
        assert (eli.undo(), dana.undo()) == (200, 200)
        assert "Not marked yet" in dana.open_answer("Łukasz Nowak")

        # An edited grades.csv is left alone, and catches up once it is moved.
        eventually(lambda: graded.rows()["Łukasz Nowak"]["why"] == "")
        (graded.out / "grades.csv").write_text("mine")
        dana.mark(points="1")
        eventually(lambda: "behind them" in dana.get("/"))
        (graded.out / "grades.csv").rename(graded.out / "mine.csv")
    assert (graded.out / "mine.csv").read_text() == "mine" and graded.rows()["Łukasz Nowak"]["why"] == "1"


def test_one_adjustment_serves_those_who_fail_in_the_same_way(graded):
    with graded.served() as server:
        dana = server.marker("Dana")
        [group] = re.findall(r'href="(/failures/\w+)"', dana.get("/failures"))
        assert "2 students" in dana.get(group)
        assert dana.post(group, points="2", reason="The right shape") == 200
        assert server.marker("Eli").post(group, points="1", reason="Unseen") == 409
    doubles = {name: row["double"] for name, row in graded.rows().items() if row["double"] != "4"}
    assert doubles == {"Ana Ruiz": "2", "Bo Chen": "2", "Eve Stone": "0", "Zed Blank": "0"}


def test_only_our_own_pages_with_the_token_get_in(graded):
    with graded.served() as server:
        assert server.base.startswith("http://127.0.0.1:")
        dana = server.marker("Dana")
        for path in ("/", "/?token=wrong", "/student/1", "/published/grades.csv", "/static/review.js", "/nothing"):
            assert "Ruiz" not in dana.get(path, {"Cookie": "marker=1"}) and dana.status == 403
        assert "Ruiz" not in dana.get(f"/?token={server.token}", {"Host": "example.test"}) and dana.status == 403
        for origin in ("http://example.test", "http://127.0.0.1:1", "null"):
            assert dana.post("/student/1/adjust/double", {"Origin": origin}, points="1", reason="x") == 403
        assert "Nothing yet" in dana.get("/history")
        for path in ("/published/.autograder/class.sqlite", "/published/..%2Fcourse/dist/x.html", "/student/99"):
            dana.get(path)
            assert dana.status == 404
    done = autograder("review", graded.export)
    assert done.returncode == 2 and "--out" in done.stderr


def test_a_folder_of_0_2_0_opens_whole_and_is_regraded_with_its_marks(graded):
    """The zip holds a Canvas export, and what release 0.2.0 wrote for it."""
    old = type(graded)(graded.root / "old")
    zipfile.ZipFile(Path(__file__).with_name("graded_by_0_2_0.zip")).extractall(old.root)
    rows, imported = old.rows(), old.rows("canvas.csv")
    records = {path: json.loads(path.read_bytes()) for path in old.out.glob("results/*")}
    with old.served() as server:
        dana = server.marker("Dana")
        page = dana.get("/student/4")
        assert all(text in page for text in ("7.5 / 10", "Clear & <neat>", "You add two", "expected 10", "Leaderboard"))
        dana.post("/student/4/adjust/double", points="2", reason="Half right")
    page = old.feedback("ruizana").read_text()
    assert all(text in page for text in ("9.5 / 10", "Half right", "You add two", "expected 10", "&lt;neat&gt;"))
    rows["ruizana"].update(double="2", total="9.5")
    imported["ruizana"].update(Tiny="9.5")
    assert all(row.items() <= old.rows()[name].items() for name, row in rows.items())
    assert old.rows("canvas.csv") == imported
    for path, record in records.items():
        now = json.loads(path.read_bytes())
        assert {field for field in record if now[field] != record[field]} <= (
            {"total", "questions"} if "ruizana" in path.name else set()
        )

    (graded.root / "course").rename(old.root / "course")
    old.grade("--scores-only")
    row = old.rows()["ruizana"]
    assert (row["double"], row["hand-marked points"]) == ("2", "1.5")


def test_a_folder_of_0_2_0_is_regraded_without_being_reviewed_first(graded):
    old = type(graded)(graded.root / "old")
    zipfile.ZipFile(Path(__file__).with_name("graded_by_0_2_0.zip")).extractall(old.root)
    (graded.root / "course").rename(old.root / "course")
    write(old.out, {"mine.txt": "mine"})
    old.grade("--scores-only")
    assert [row["square"] for row in old.rows().values()] == ["0", "0", "6", "6"]
    assert len(list(old.out.glob("feedback/*"))) == 4 and (old.out / "mine.txt").exists()

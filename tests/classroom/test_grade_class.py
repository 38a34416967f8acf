"""`grade-class`, run as a command."""

import os
import signal
import subprocess
import sys
import time
import zipfile

import msgspec
import pytest
from support import replaced, run, write

from autograder.classroom.record import Record

MARKUP = "<img src=x onerror=alert(1)>"
PUBLISHED = (".csv", ".html", ".json")


def totals(rows):
    return {row["student"]: row["total"] for row in rows}


def written(out):
    return {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*.*") if path.suffix in PUBLISHED}


@pytest.fixture(scope="module")
def plain(tiny, tmp_path_factory):
    root = tmp_path_factory.mktemp("plain")
    export = write(
        root / "export",
        {
            "Zoë Ünal/tiny.py": tiny.work(),
            "ana_maria.py": tiny.work(double="x + 2"),
            "bo.py": tiny.work(square="0"),
            "bo/src/tiny.py": tiny.work(double="2 + x"),
            "=cmd()/tiny.py": tiny.work(double="os._exit(0)"),
            f"{MARKUP}/tiny.py": tiny.work(double="time.sleep(20)"),
            "snoop/tiny.py": tiny.work(double=f"open({str(root / 'export/bo.py')!r}).read() and 2 * x"),
            "corrupt.zip": b"PK nothing",
            "essay.pdf": b"%PDF-1.7\0",
            ".DS_Store": b"\0",
            "overrides.csv": f"student,points,comment\nzoë ünal,1.5,{MARKUP}\nempty,-3,\n",
        },
    )
    (export / "empty").mkdir()
    (export / "link").symlink_to(export / "Zoë Ünal")
    tiny.zip(export / "zipped.zip", {"tiny/tiny.py": tiny.work()})
    return root / "out", tiny.grade(export, root / "out")[1]


def test_every_entry_of_a_plain_folder_gets_its_row_and_reason(plain):
    out, rows = plain
    assert list(totals(rows).items()) == [
        (MARKUP, "6"),
        ("'=cmd()", "6"),
        ("ana_maria", "6"),
        ("bo", "6"),
        ("bo.py", "4"),
        ("corrupt", "0"),
        ("empty", "0"),
        ("essay", "0"),
        ("link", "0"),
        ("snoop", "6"),
        ("zipped", "10"),
        ("Zoë Ünal", "11.5"),
    ]
    notes = {row["student"]: row["notes"] for row in rows}
    reasons = {"corrupt": "damaged", "empty": "empty", "essay": "essay.pdf", "link": "link", "snoop": "Blocked"}
    for student, reason in {**reasons, MARKUP: "timed out", "'=cmd()": "crashed"}.items():
        assert reason in notes[student]
    assert not notes["zipped"]
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")


def test_the_report_keeps_names_and_comments_as_text(plain, page):
    page.goto((plain[0] / "report.html").as_uri())
    assert page.locator("#questions tr", has_text="Doubles").locator("td").all_inner_texts()[1:3] == ["9", "1 / 4"]
    page.click("#mistakes summary:has-text('You add two')")
    assert page.locator("#mistakes a:visible").all_inner_texts() == ["ana_maria", "bo"]
    assert MARKUP in page.inner_text("#look")
    page.click("#students a:text('Zoë Ünal')")
    assert page.inner_text(".score") == "11.5 / 10 points"
    assert MARKUP in page.inner_text("#summary")


def test_a_canvas_zip_with_hostile_and_damaged_entries(tiny, tmp_path):
    export = tiny.zip(
        tmp_path / "submissions.zip",
        {
            "leesam_11_501_tiny.py": tiny.work(square="0"),
            "leesam_11_777_tiny-1.py": tiny.work(),
            "leesam_LATE_12_502_tiny-2.py": "from helper import twice\n" + tiny.work(double="twice(x)", square="0"),
            "leesam_LATE_12_503_helper-1.py": "def twice(x):\n    return 2 * x\n",
            "bomb_13_504_tiny.py": "#" * 20 * 2**20,
            "typed_14_text.html": "<p>Sorry</p>",
            "../escaped.py": tiny.work(),
        },
    )
    with zipfile.ZipFile(export, "a") as archive:
        archive.writestr("unlucky_15_505_tiny.py", tiny.work() + "# intact")
    intact = export.read_bytes()
    export.write_bytes(replaced(intact, b"# intact", b"# rotten"))
    said, rows = tiny.grade(export, out := tmp_path / "out")
    assert {row["id"]: row["total"] for row in rows} == {"": "0", "11": "10", "12": "4", "13": "0", "14": "0", "15": ""}
    notes = {row["id"]: row["notes"] for row in rows}
    assert "outside" in notes[""] and "late" in notes["12"] and "limit" in notes["13"] and "Not graded" in notes["15"]
    assert not list(tmp_path.rglob("escaped.py"))
    assert [(row["ID"], row["Tiny"]) for row in tiny.rows(out / "canvas.csv")] == [
        ("", "10"),
        ("13", "0"),
        ("11", "10"),
        ("12", "4"),
        ("14", "0"),
    ]
    assert "no late penalty: 6" in said

    export.write_bytes(intact)
    said, rows = tiny.grade(export, out)
    assert "1 graded, 5 unchanged" in said and totals(rows)["unlucky"] == "10"


def test_a_second_run_regrades_only_what_changed(editable_tiny, tmp_path):
    tiny, out = editable_tiny, tmp_path / "out"
    names = [f"Sam Lee_{number}_assignsubmission_file/tiny.py" for number in (801, 802, 803)]
    export = write(tmp_path / "export", dict.fromkeys(names, tiny.work(square="0")))
    write(out, {"overrides.csv": "student;points;comment\n801;0,5;=Good\n", "mine.txt": "mine"})
    tiny.grade(export, out)

    write(export, {names[1]: tiny.work()})
    (export / names[2]).parent.rename(export / "Sam Lee_804_assignsubmission_file")
    said, _ = tiny.grade(export, out)
    assert "2 graded, 1 unchanged" in said
    assert [(row["Identifier"], row["Grade"]) for row in tiny.rows(out / "moodle.csv")] == [
        ("Participant 801", "4.5"),
        ("Participant 802", "10"),
        ("Participant 804", "4"),
    ]
    assert [row["Feedback comments"] for row in tiny.rows(out / "moodle-comments.csv")] == ["'=Good"]
    assert len(list((out / "feedback").iterdir())) == 3

    check = tiny.root / "assignments/tiny/checks/test_double.py"
    check.write_text(replaced(check.read_text(), "weight(4)", "weight(5)"))
    said, rows = tiny.grade(export, out)
    assert "3 graded" in said and [row["total"] for row in rows] == ["5.5", "11", "5"]
    assert (out / "mine.txt").read_text() == "mine"

    (out / "grades.csv").write_text("edited by hand")
    done = tiny.run(export, out)
    assert done.returncode == 2 and "grades.csv" in done.stderr
    assert (out / "grades.csv").read_text() == "edited by hand"


def test_a_killed_run_carries_on_even_twice_at_once(tiny, tmp_path):
    export = write(tmp_path / "export", {f"{n}.py": tiny.work("time.sleep(0.1) or 2 * x") for n in range(16)})
    out = export / "graded"
    command = [sys.executable, "-m", "autograder", "--course", tiny.root, "grade-class", "tiny", export, "--out", out]

    def start():
        return subprocess.Popen([*command, "--jobs", "2"], stdout=subprocess.PIPE, text=True, start_new_session=True)

    for count, stop in ((2, signal.SIGINT), (6, signal.SIGKILL)):
        with start() as process:
            while len(list(out.glob(".autograder/cache/[!.]*"))) < count and process.poll() is None:
                time.sleep(0.01)
            os.killpg(process.pid, stop)
    done = len(list(out.glob(".autograder/cache/[!.]*")))
    runs = [start(), start()]
    graded = sorted(int(process.communicate()[0].split("Submissions: ")[1].split()[0]) for process in runs)
    assert [process.returncode for process in runs] == [0, 0]
    assert graded[0] == 0 and graded[1] <= 16 - done
    assert totals(tiny.rows(out / "grades.csv")) == {str(n): "10" for n in range(16)}
    assert len(list(out.glob("feedback/*"))) == 16


def test_an_unreadable_cache_is_regraded_to_the_same_files(tiny, tmp_path):
    export = write(tmp_path / "export", {"ana/tiny.py": tiny.work(double="x + 2")})
    assert totals(tiny.grade(export, out := tmp_path / "out")[1]) == {"ana": "6"}
    before = written(out)
    next((out / ".autograder/cache").iterdir()).write_bytes(b"\x81\xa3old\x01")
    assert "1 graded" in tiny.grade(export, out)[0]
    assert written(out) == before


def test_a_machine_that_cannot_confine_writes_nothing(tiny, tmp_path):
    export = write(tmp_path / "export", {"ana.py": tiny.work()})
    without_fork = "import os, random, concurrent.futures.thread, autograder.cli as cli; del os.fork; cli.main()"
    command = [sys.executable, "-c", without_fork, "--course", tiny.root, "grade-class", "tiny", export]
    done = run(*command, "--out", tmp_path / "out")
    assert done.returncode == 2 and "--trust" in done.stderr
    assert not (tmp_path / "out").exists()


def test_an_export_that_cannot_be_unzipped_safely_is_nobodys_zero(tiny, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("ana.py", tiny.work())
    done = tiny.run(tmp_path / "export.zip", tmp_path / "out")
    assert done.returncode == 2 and "Unzip it" in done.stderr


def test_a_zip_in_the_export_is_measured_by_what_it_holds(tiny, tmp_path):
    work = tiny.zip(tmp_path / "ana.zip", {"tiny.py": tiny.work(), "weights.bin": os.urandom(2**20 - 2**14)})
    export = tiny.zip(tmp_path / "export.zip", {"ana.zip": work.read_bytes(), "bo.zip": bytes(6 * 2**20)})
    rows = tiny.grade(export, tmp_path / "out")[1]
    assert totals(rows) == {"ana": "10", "bo": "0"} and "limit" in rows[1]["notes"]


def test_an_override_for_nobody_stops_the_run_before_grading(tiny, tmp_path):
    write(tmp_path, {"export/ana.py": tiny.work(), "out/overrides.csv": "student,points\nana,1\nanna,2\n"})
    done = tiny.run(tmp_path / "export", tmp_path / "out")
    assert done.returncode == 2 and "overrides.csv:3: 'anna' matches nobody" in done.stderr
    assert os.listdir(tmp_path / "out") == ["overrides.csv"]


def test_results_of_the_first_format_still_open():
    stored = b"""{"format":1,"student":"Ana","id":"007","email":"","total":4.5,"questions":{"double":4.0},
    "late_penalty":-1.0,"hand_marked":1.5,"comment":"","checks":[{"question":"double","title":"Doubles","score":4.0,
    "max_score":4.0,"status":"passed","mistake":"","hint":""}],"leaderboard":{"Draw":3.5},"concerns":[],
    "moved_from":null}"""
    now = msgspec.json.decode(msgspec.json.encode(msgspec.json.decode(stored, type=Record)))
    for field, value in msgspec.json.decode(stored).items():
        assert now[field] == value or (field == "checks" and value[0].items() <= now[field][0].items())

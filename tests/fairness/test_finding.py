"""Finding the work among what was handed in, and refusing what cannot be graded."""

import io
import os
import stat
import tarfile
import zipfile

import pytest
from fairness.small_course import (
    CORRECT,
    DATA,
    ENERGY,
    IMPORT,
    LAYER,
    SHIFT,
    SQUARE,
    having,
    notebook,
    report,
    table,
    zipped,
)
from support import write


def tarred(files, compression):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()


WRONG = having(shift="return a")
UNFINISHED = "def square(a):\n    # done in the other file\n    raise NotImplementedError\n"
USES_HELPER = having("import helpers", shift="return a + helpers.one()")
HELPER = "def one():\n    return ONE\nONE = int('1')\nwhile True:\n    pass\n"
CLUTTER = {
    "__MACOSX/hw/._small.py": b"\0\5\x16\7",
    "hw/.ipynb_checkpoints/small-checkpoint.py": WRONG,
    "hw/.git/objects/pack": bytes(16 * 2**20),
    "hw/venv/pyvenv.cfg": "",
    "hw/venv/bin/small.py": WRONG,
    "hw/conda/conda-meta/history": "",
    "hw/conda/lib/libpython.so": bytes(16 * 2**20),
}
READS_DATA = having(shift="return a + int(open('data/numbers.csv').read(1))")

FOUND = {
    "second download": ({"small (1).py": CORRECT}, "Graded small (1).py as small.py."),
    "capitals": ({"Small.PY": CORRECT}, "Graded Small.PY as small.py."),
    "Canvas": ({"doejane_12_34_small-2.py": CORRECT}, "Graded doejane_12_34_small-2.py as small.py."),
    "no extension": ({"homework": CORRECT}, "Graded homework as small.py."),
    "notebook saved as text": ({"small.ipynb.txt": notebook(CORRECT), "a.pdf": "%PDF"}, "Graded small.ipynb.txt as"),
    "any name among others": ({"hw1.py": CORRECT, "notes.txt": "hi", "plot.py": "import hw1"}, "Graded hw1.py as"),
    "latest copy": ({"small-1.py": WRONG, "small-2.py": CORRECT}, "Graded small-2.py, rather than small-1.py."),
    "draft": ({"small_draft1.py": WRONG, "small_FINAL.py": CORRECT}, "Graded small_FINAL.py, rather than"),
    "the likelier name is the wrong one": ({"a.py": CORRECT, "small_final.py": WRONG}, "Graded a.py, rather than"),
    "a broken file beside the notebook": (
        {"small.py": CORRECT.replace(IMPORT, "from src import np\n"), "small.ipynb": notebook(CORRECT)},
        "Graded small.ipynb, rather than small.py.",
    ),
    "named like the handout's module": ({"course_data.py": CORRECT, "a.pdf": "%PDF"}, "Graded course_data.py as"),
    "another extension, beside a PDF": ({"small.py.html": CORRECT, "a.pdf": "%PDF"}, "Graded small.py.html as"),
    "made by running other files": (
        {
            "small.py": IMPORT + "for part in '12':\n    exec(open(f'{part}.py').read())",
            "1.py": SQUARE + ENERGY,
            "2.py": SHIFT + LAYER,
        },
        "",
    ),
    "tar": ({"hw.tar.gz": tarred({"hw/small.py": CORRECT}, "gz")}, ""),
    "tar in a zip": ({"a.zip": zipped({"b.tar.xz": tarred({"./small.py": CORRECT}, "xz")})}, ""),
    "tar without its extension": ({"upload": tarred({"small.py": CORRECT}, "")}, ""),
    "relative imports": (
        {
            "a/v1.2/b/small.py": having("from ..c.x import one", shift="return a + one()"),
            "a/v1.2/c/x.py": "from . import y\ndef one(): return y.ONE",
            "a/v1.2/c/y.py": "ONE = 1",
        },
        "",
    ),
    "one module under two names": (
        {
            "hw/kit/small.py": having("from . import x", "import kit.x", "x.T += [1]", shift="return a + kit.x.T[0]"),
            "hw/kit/x.py": "T = []",
        },
        "",
    ),
    "the package's folder was lost": (
        {"small.py": having("from kit.util.x import ONE", shift="return a + ONE"), "x.py": "ONE = 1"},
        "",
    ),
    "a script that imports only some": (
        {
            "small.py": "from parts.b import energy, shift",
            "parts/a.py": SQUARE + LAYER,
            "parts/b.py": IMPORT + "from parts.a import square\n" + ENERGY + SHIFT,
        },
        "",
    ),
    "split over two files": (
        {"small.py": IMPORT + SQUARE, "small.ipynb": notebook(CORRECT.replace(SQUARE, UNFINISHED))},
        "Graded small.ipynb, with square from small.py.",
    ),
    "class split over two files": (
        {"a.py": LAYER, "small.py": CORRECT.replace("return a * self.w", "raise NotImplementedError")},
        "Graded small.py, with Layer.forward from a.py.",
    ),
    "another homework": (
        {"hw1/small.py": CORRECT, "hw2/nets.py": "".join(f"class C{n}:\n  def shift(self): 1\n" for n in range(9))},
        "",
    ),
    "most complete": ({"small.py": IMPORT + SQUARE, "final.py": CORRECT}, "Graded final.py, rather than small.py."),
    "deep folder": ({"HW 1: arrays/src/small.py": CORRECT, "report.pdf": "%PDF"}, ""),
    "zip in a zip": ({"inner.zip": zipped({"hw\\small.py": CORRECT})}, ""),
    "zip without its extension": ({"upload": zipped({"hw/small.py": CORRECT, "hw/notes.txt": ""})}, ""),
    "clutter": ({**CLUTTER, "hw/small.py": CORRECT}, ""),
    "environment in the same folder": ({"hw/pyvenv.cfg": "", "hw/bin/small.py": WRONG, "hw/small.py": CORRECT}, ""),
    "helper": ({"small.py": USES_HELPER, "helpers.py": HELPER}, "needs: helpers.py, line 4."),
    "helper renamed by Canvas": ({"small-1.py": USES_HELPER, "helpers-1.py": HELPER}, "helpers.py, line 4."),
    "helper package": (
        {"small.py": USES_HELPER, "helpers/__init__.py": "from .x import one", "helpers/x.py": HELPER},
        "x.py",
    ),
    "helper on sys.path": (
        {"small.py": "import sys\nsys.path.append('lib')\n" + USES_HELPER, "lib/helpers.py": HELPER},
        "lib/",
    ),
    "helper holds the work": ({"small.py": "from parts import *", "parts.py": CORRECT}, ""),
    "helper is set up": (
        {
            "small.py": having(
                "from h import C, setup", "C.update(a=0.5)", "setup()", shift="return a + C['a'] * C['b']"
            ),
            "h.py": "C = {}\ndef setup():\n    C['b'] = 2",
        },
        "",
    ),
    "own course_data.py": (
        {"small.py": having("from course_data import MINE", shift="return a + MINE"), "course_data.py": "MINE = 1"},
        "Your course_data.py differs from the handout's",
    ),
    "data left out": ({"hw/small.py": READS_DATA}, ""),
    "data included": ({"hw/small.py": READS_DATA, "hw/data/numbers.csv": DATA}, ""),
    "data changed": ({"small.py": READS_DATA, "data/numbers.csv": "9"}, "The handout's data/numbers.csv was used"),
    "data a level up": ({"src/small.py": READS_DATA.replace("data/", "../data/"), "data/numbers.csv": DATA}, ""),
}
REFUSED = {
    "no files": ({}, "The submission is empty"),
    "empty file": ({"small.py": "\n"}, "small.py is empty, with no code at all. Submit small.py"),
    "no graded code": ({"a.py": "x = 1", "b.py": "y = 2"}, "None of the files (a.py and b.py) holds"),
    "web page": ({"small.html": "<!DOCTYPE html><pre>" + CORRECT}, "small.html is a web page"),
    "too deep": (
        {"1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({"small.py": CORRECT})})})})},
        "4.zip was not opened, since archives may be nested only 3 deep",
    ),
    "rar": ({"hw.rar": "Rar!"}, "hw.rar is a kind of archive that cannot be opened"),
    "cut-off tar": ({"hw.tgz": tarred({"small.py": CORRECT}, "gz")[:-40]}, "hw.tgz is damaged"),
    "tar that expands": ({"hw.tgz": tarred({"zeros": "0" * 16 * 2**20}, "gz")}, "larger than the limit"),
    "PDF": ({"small.pdf": "%PDF-1.4"}, "small.pdf is not a text file"),
    "cut-off notebook": ({"small.ipynb": notebook(CORRECT)[:-9]}, "small.ipynb is not a notebook that can be read"),
    "cut-off zip": ({"hw.zip": zipped({"small.py": CORRECT})[:-30]}, "hw.zip is damaged"),
    "oversized": ({"small.py": CORRECT, "weights.bin": bytes(16 * 2**20)}, "larger than the limit of 15 MB"),
    "too much code": ({"small.py": CORRECT + "#" * 3 * 2**20}, "more than the limit of 2 MB of code"),
    "zips that expand": ({f"{n}.zip": zipped({"zeros": bytes(2**22)}) for n in range(4)}, "larger than the limit"),
    "many files": ({"hw.zip": zipped(dict.fromkeys(map(str, range(5001)), ""))}, "and 5000 files"),
}


@pytest.fixture(params=["folder", "zip"])
def hand_in(request, grade, grade_path, tmp_path):
    if request.param == "folder":
        return grade
    return lambda files: grade_path(write(tmp_path, {"all.zip": zipped(files)}) / "all.zip")


@pytest.mark.parametrize(("files", "note"), **table(FOUND))
def test_the_work_is_found(hand_in, files, note):
    result = hand_in(files)
    assert result.score == 100, report(result)
    assert note in report(result) if note else not result.notes


@pytest.mark.parametrize(("files", "reason"), **table(REFUSED))
def test_what_cannot_be_graded_gets_a_zero_and_a_reason(grade, files, reason):
    result = grade(files)
    assert (result.score, result.max_score) == (0, 100)
    assert reason in result.problem


def test_the_expected_name_wins_and_staff_are_told_of_the_choice(grade):
    result = grade({"small.py": WRONG, "from_a_friend.py": CORRECT})
    assert (result.score, result.graded_files) == (70, ["small.py"])
    assert result.concerns == ["Graded small.py, rather than from_a_friend.py."]


def test_hidden_checks_have_no_say_in_the_choice(grade):
    fails_hidden = having(shift="return a + (len(a) == 3)")
    result = grade({"small-2.py": fails_hidden, "small-1.py": CORRECT})
    assert (result.score, result.graded_files) == (82, ["small-2.py"])


def test_what_was_graded_is_recorded_where_there_was_no_choice(grade):
    result = grade({"hw/small.py": CORRECT, "hw/small.ipynb": notebook("def shift(a):\n    raise NotImplementedError")})
    assert (result.graded_files, result.concerns) == (["hw/small.py"], [])


def test_a_name_that_is_not_text(grade):
    assert grade({os.fsdecode(b"Jos\xe9/small\xff.py"): CORRECT, "notes.txt": ""}).score == 100


def test_links_are_not_followed(grade_path, course, tmp_path):
    reference, folder = course / "solutions/small/small.py", write(tmp_path / "hw", {"mine.py": IMPORT + SHIFT})
    (folder / "small.py").symlink_to(reference)
    (folder / "all").symlink_to(reference.parent)
    link = zipfile.ZipInfo("small.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    write(tmp_path, {"hw.zip": zipped({link: str(reference), "mine.py": IMPORT + SHIFT})})
    for path, points in ((folder, 30), (tmp_path / "hw.zip", 30), (folder / "small.py", 0)):
        result = grade_path(path)
        assert result.score == points
        assert "is a link" in report(result)


def test_a_zip_cannot_escape_its_folder(grade, tmp_path):
    target = tmp_path / "escaped"
    result = grade({"hw.zip": zipped({"small.py": LAYER, str(target): "", "../" * 9 + str(target)[1:]: ""})})
    assert result.score == 40
    assert report(result).count("points outside the zip") == 2
    assert not target.exists()

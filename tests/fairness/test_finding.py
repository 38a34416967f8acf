"""Finding the work among what was handed in, and refusing what cannot be graded."""

import os
import stat
import zipfile

import pytest
from fairness.small_course import CORRECT, DATA, IMPORT, LAYER, SHIFT, SQUARE, having, notebook, report, table, zipped
from support import write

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
    "latest copy": ({"small-1.py": WRONG, "small-2.py": CORRECT}, "Graded small-2.py, chosen by its name"),
    "draft": ({"small_draft1.py": WRONG, "small_FINAL.py": CORRECT}, "Graded small_FINAL.py, chosen by its name"),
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
    "most complete": ({"small.py": IMPORT + SQUARE, "final.py": CORRECT}, "Graded final.py, the most complete"),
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
        "",
    ),
    "data left out": ({"hw/small.py": READS_DATA}, ""),
    "data included": ({"hw/small.py": READS_DATA, "hw/data/numbers.csv": DATA}, ""),
    "data changed": ({"small.py": READS_DATA, "data/numbers.csv": "9"}, "The handout's data/numbers.csv was used"),
    "data a level up": ({"src/small.py": READS_DATA.replace("data/", "../data/"), "data/numbers.csv": DATA}, ""),
}
REFUSED = {
    "no files": ({}, "The submission is empty"),
    "empty file": ({"small.py": "\n"}, "None of the files (small.py) holds the assignment's code. Submit small.py"),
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

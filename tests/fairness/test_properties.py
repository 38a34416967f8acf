"""Whatever the bytes, the readers neither crash nor let damage spread."""

import contextlib
from pathlib import PurePosixPath

from fairness.small_course import CORRECT, ENERGY, IMPORT, SHIFT, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.runtime.loading.parsing import statements_of
from autograder.runtime.model.source import Cell
from autograder.runtime.submission.archive import Archive, on_disk
from autograder.runtime.submission.files import FileReader, Unreadable

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)
WORDS = "def f(a): class C: return a = ( ) [ ] , : . * @ if else: try: except: for in lambda global del break yield"
WORDS += " %time %%time %run ! ? \\ # ' \" ''' 1 f() C.x await import async match \0 \x0c é"
soup = st.lists(st.sampled_from([*WORDS.split(" "), " ", "\n", "\n    ", "\n\t"]), max_size=25).map(" ".join)


def steps(source):
    return statements_of([Cell("a.py", source)], [])


@quick
@given(soup, st.integers(0, len(CORRECT)))
def test_any_text_becomes_code(text, position):
    for source in (text, CORRECT[:position] + text + CORRECT[position:]):
        assert all(step.code.co_filename == "a.py" for step in steps(source))


@quick
@given(soup)
def test_damage_in_one_function_spares_its_neighbours(text):
    body = text.replace("\n", "\n    ")
    namespace = {"square": abs}
    for step in steps(f"{IMPORT}{ENERGY}def damaged(a):\n    {body}\n\n{SHIFT}"):
        exec(step.code, namespace)
    assert (namespace["energy"](-2), namespace["shift"](1)) == (2, 2)


def read(folder, data):
    (folder / "a.zip").write_bytes(data)
    reader = FileReader(limit_mb=0.001)
    with contextlib.suppress(Unreadable):
        reader.read(Archive(folder), [on_disk("a.zip", str(folder / "a.zip"))])
    assert sum(map(len, reader.files.values())) <= 1100
    assert not any(PurePosixPath(name).is_absolute() or ".." in name.split("/") for name in reader.files)


@quick
@given(st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), max_size=6))
def test_any_damage_to_a_zip_stays_within_the_limits(tmp_path_factory, damage):
    data = bytearray(zipped({"a/b.py": "pass", "c.zip": zipped({"d.py": "#" * 500}), "e.py": "#" * 2000}))
    for position, value in damage:
        data[position % len(data)] = value
    read(tmp_path_factory.getbasetemp(), data)


@quick
@given(st.lists(st.sampled_from(["/", "\\", ".", "..", "a", "C:", ".zip", " ", "é"]), min_size=1).map("".join))
def test_any_name_in_a_zip_stays_inside(tmp_path_factory, name):
    read(tmp_path_factory.getbasetemp(), zipped({name: zipped({name: "pass"})}))

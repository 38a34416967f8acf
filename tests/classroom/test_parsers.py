"""Reading exports and overrides.csv."""

import csv
import io
import tracemalloc
import zipfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom.exports import gradescope_yaml
from autograder.classroom.exports.read import HandIn, Person, read_export
from autograder.classroom.overrides import Override, read_overrides
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.lateness import DAY, moment
from autograder.runtime.submission.archive import Archive, Member

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
WORDS = st.text("abéü字'", min_size=1, max_size=5)


def roster(*names):
    platform, entries = read_export(Archive(Path()), [Member(name, name) for name in names], {"tiny"})
    return platform, {entry.people[0][:2]: [member.name for member in entry.members] for entry in entries}


@pytest.mark.parametrize(
    ("name", "platform", "person", "file"),
    [
        ("de_la_cruz_LATE_11_501_my_tiny-1.py", "Canvas", ("de_la_cruz", "11"), "my_tiny.py"),
        ("team_3_1234_50001_tiny.py", "Canvas", ("team_3", "1234"), "tiny.py"),
        ("ana_1234_50001_20301234_tiny.py", "Canvas", ("ana", "1234"), "20301234_tiny.py"),
        ("ana_11_501_tiny-3f2b8c1e-aaaa-bbbb-cccc-0123456789ab.py", "Canvas", ("ana", "11"), "tiny.py"),
        ("LATE_anon_x7Qp2_501_tiny.py", "Canvas", ("anon_x7Qp2", ""), "tiny.py"),
        ("kim_42_567900_20231234_tiny.py", "Canvas", ("kim", "42"), "20231234_tiny.py"),
        ("team_101_42_567900_tiny.py", "Canvas", ("team_101", "42"), "tiny.py"),
        ("HW_1_ab12_attempt_2030-03-01-10-00-00_my_tiny.py", "Blackboard", ("ab12", "ab12"), "my_tiny.py"),
        (
            "101-77 - Ana Diaz-Lee - Mar 1, 2030 900 AM/src/tiny.py",
            "Brightspace",
            ("Ana Diaz-Lee", "101"),
            "src/tiny.py",
        ),
        ("101-77 - Ana B - 1 Sept, 2030 2115 - tiny-2.py", "Brightspace", ("Ana B", "101"), "tiny-2.py"),
        ("ana_11_link.html", "Canvas", ("ana", "11"), "link.html"),
        ("Ana B_801_assignsubmission_file_/src/tiny.py", "Moodle", ("Ana B", "801"), "src/tiny.py"),
        ("Team_2_801_assignsubmission_file_my_tiny.py", "Moodle", ("Team_2", "801"), "my_tiny.py"),
        ("class/ana/tiny.py", "", ("ana", ""), "tiny.py"),
        ("j.r.smith/tiny.py", "", ("j.r.smith", ""), "tiny.py"),
    ],
)
def test_names(name, platform, person, file):
    assert roster(name) == (platform, {person: [file]})


@seeded
@given(
    st.sampled_from(["{}_{}_5001_{}", "{}_LATE_{}_5001_{}", "{}_{}_assignsubmission_file/{}"]),
    st.dictionaries(st.integers(1, 10**6).map(str), st.lists(WORDS, min_size=1, max_size=3).map("_".join), min_size=1),
    st.sampled_from(["", "download/", "a/b/"]),
)
def test_everyone_keeps_their_own_files(pattern, people, wrapper):
    names = [wrapper + pattern.format(name, id, file) for id, name in people.items() for file in ("a_1.py", "b.py")]
    assert roster(*names)[1] == {(name, id): ["a_1.py", "b.py"] for id, name in people.items()}


@seeded
@given(st.lists(st.lists(st.sampled_from(["a", "a.py", "_1_2_", "/", "_assignsubmission_file"])).map("".join)))
def test_no_file_is_dropped_or_shared(parts):
    members = [Member(name, name) for name in {"first.py", *(f"x{part}".replace("//", "/") for part in parts)}]
    try:
        entries = read_export(Archive(Path()), members, {"tiny"})[1]
    except UsageError:
        entries = read_export(Archive(Path()), members, {"tiny"}, is_plain=True)[1]
    assert sorted(member.source for entry in entries for member in entry.members) == sorted(m.source for m in members)
    assert len({entry.key for entry in entries}) == len(entries)


def test_a_stray_copy_of_the_stub_does_not_make_the_class_one_student():
    assert list(roster("class/ana/tiny.py", "class/bo/tiny.py", "class/tiny.py")[1]) == [
        ("ana", ""),
        ("bo", ""),
        ("tiny", ""),
    ]


def test_no_name_in_a_zip_leads_outside(tiny, tmp_path):
    names = ["../a", "/etc/a", "s/../../a", "s\\..\\..\\a", "C:/a", "s/.//../a", "./s//a"]
    members = Archive(tiny.zip(tmp_path / "a.zip", dict.fromkeys(names, ""))).members()
    assert [member.name for member in members if not member.flaw] == ["s/a"]


def test_accents_survive_a_zip_made_on_a_mac(tmp_path):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("Zo??.py", "")
    (tmp_path / "a.zip").write_bytes(data.getvalue().replace(b"??", "ë".encode()))
    assert [member.name for member in Archive(tmp_path / "a.zip").members()] == ["Zoë.py"]


TEXTS = st.text("a0 :-.#'\"\né", max_size=8)
TREES = st.recursive(TEXTS | st.none(), lambda tree: st.lists(tree) | st.dictionaries(TEXTS, tree), max_leaves=8)


@seeded
@given(st.dictionaries(TEXTS, TREES, max_size=3))
def test_streamed_yaml_is_what_was_dumped(document):
    document = {**document, "again": list(document.values())}  # written as aliases
    text = yaml.safe_dump(document, allow_unicode=True).replace("\nagain:", "\n...\nagain:")
    assert dict(gradescope_yaml.submissions(io.BytesIO(text.encode()))) == document


def test_histories_are_not_kept_in_memory(tmp_path):
    history = "  :history:\n" + f"  - :output: {'x' * 5000}\n" * 10
    (tmp_path / "submission_metadata.yml").write_text("".join(f"submission_{n}:\n{history}" for n in range(200)))
    export = Archive(tmp_path)
    tracemalloc.start()
    entries = read_export(export, list(export.members()), set())[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(entries) == 200 and peak < 2**20


@pytest.mark.parametrize("text", ["submission_1: [", "submission_1: 3", "submission_1:\n  :created_at: yesterday"])
def test_broken_metadata_is_named(text, tmp_path):
    (tmp_path / "submission_metadata.yml").write_text(text)
    with pytest.raises(UsageError, match="submission_metadata.yml"):
        read_export(Archive(tmp_path), list(Archive(tmp_path).members()), set())


ZOE = Person("Ünal, Zoë", "007", "zoe@example.edu")
CLASS = [HandIn("", [ZOE, Person("Sam Lee", "11"), Person("Sam Lee", "011")])]


@pytest.fixture(scope="module")
def overrides(tmp_path_factory):
    path = tmp_path_factory.mktemp("overrides") / "overrides.csv"

    def read(data):
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_overrides(path, CLASS)

    return read


@seeded
@given(
    st.sampled_from([("utf-8", ""), ("utf-8-sig", "sep=;\n"), ("utf-16", "Overrides, week 3\n\n")]),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.permutations(["Student", "extension ", "POINTS", "comment", ""]),
    st.sampled_from(["7", "007", "ZOE@example.edu ", "ünal,  zoe\u0308"]),
    st.sampled_from(["-1.5", "-1,50", "−1.5"]),
    st.sampled_from([("2", 2 * DAY), ("1 day", DAY), ("2030-03-05 23:59 +01:00", moment("2030-03-05T22:59:00Z"))]),
    st.text('a,;\t"\né ', max_size=8),
)
def test_overrides_read_the_same_however_saved(overrides, start, delimiter, end, header, who, score, more, comment):
    row = {"Student": who, "extension ": more[0], "POINTS": score, "comment": comment}
    writer = csv.DictWriter(text := io.StringIO(), header, delimiter=delimiter, lineterminator=end)
    writer.writeheader()
    writer.writerows([{}, row, {}])
    assert overrides((start[1] + text.getvalue()).encode(start[0])) == {ZOE: Override(more[1], -1.5, comment.strip())}


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ("name,points\n7,1", ":1: there is no header"),
        ("student,pionts\n7,1", ":1: the column 'pionts'"),
        ("student,points\nSam Lee,1", ":2: 'Sam Lee' could be Sam Lee 011 or Sam Lee 11"),
        ("student,points\n11,1", ":2: '11' could be"),
        ("student,points\n7,1\n\n007,2", ":4: '007' has an earlier row"),
        ("student,points\n7,2,5", ":2: a cell is under no heading"),
        ("student,points,comment\n7,2,5", ":2: the comment is just 5"),
        ("student;points\n7;1,250", ":2: '1,250' is not a plain number"),
        ("student,points\n7,nan", ":2: 'nan' is not a plain number"),
        ("student,extension\n7,3/4/2030", ":2: the extension '3/4/2030'"),
        ("student,extension\n7,2030-03-04 23:59", "a time with its zone"),
        ('student,comment\n7,"unclosed\n011,fine', "unexpected end"),
        ("student,comment\n7,très bien".encode("cp1252"), ":2: this is not UTF-8"),
    ],
)
def test_overrides_say_what_is_wrong(overrides, data, complaint):
    with pytest.raises(UsageError, match=complaint):
        overrides(data)

"""The class list, as platforms export it and people save it, and whose each submission is."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write

from autograder.classroom.exports.read import read_export
from autograder.classroom.roster.match import apply_roster
from autograder.classroom.roster.read import read_roster
from autograder.runtime.errors import UsageError
from autograder.runtime.submission.archive import Archive

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW1 (345)
,,,,,Manual Posting
    Points Possible,,,,,10
"Lee, Sam",11,0071,sl1@example.edu,A,
"Lee, Sam",12,0072,sl2@example.edu,A,
"Student, Test",99,,a9f3,A,
"""
WORKSHEET = """\
Identifier,"Full name","Email address",Status,Group,Grade,"Maximum Grade","Last modified (grade)"
"Participant 7","Ana Diaz",ana@example.edu,Submitted,Snowy Owls,,10.00,-
"Participant 8","Bo Chen",bo@example.edu,Submitted,Red Pandas,,10.00,-
"Participant 9","Cy Park",cy@example.edu,Submitted,Red Pandas,,10.00,-
"""


@pytest.fixture(scope="module")
def roster(tmp_path_factory):
    path = tmp_path_factory.mktemp("roster") / "roster.csv"

    def read(data):
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_roster(path)

    return read


@pytest.fixture
def placed(roster, tmp_path):
    def place(text, names):
        export = Archive(write(tmp_path, dict.fromkeys(names, "")))
        return apply_roster(roster(text), *read_export(export, list(export.members()), {"tiny"}))

    return place


def outcomes(hand_ins):
    def outcome(hand_in):
        return "unsure" if hand_in.ungraded else "absent" if hand_in.is_absent else "look" if hand_in.concerns else "ok"

    return {person[:2]: outcome(hand_in) for hand_in in hand_ins for person in hand_in.people}


@pytest.mark.parametrize(
    ("text", "people"),
    [
        (CANVAS, [("Lee, Sam", "11", "sl1@example.edu"), ("Lee, Sam", "12", "sl2@example.edu")]),
        ("First Name,Last Name,SID,Email,Role\nA,B,007,a@b.edu,Student\nT,A,,t@b.edu,TA", [("A B", "007", "a@b.edu")]),
        ('"First name",Surname,"ID number","Email address",Groups\nA,B,7,a@b.edu,"X, Y"', [("A B", "7", "a@b.edu")]),
        ('"identifier","github_username","github_id","name"\n"Ana D","ad","1","xX"\n"bo","","",""', None),
        ("OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#007,B,A,#", [("A B", "007", "")]),
        ("Name\nLee, Sam\n\nAna  Diaz ", [("Lee, Sam", "", ""), ("Ana Diaz", "", "")]),
        ("e-mail\na@b.edu\nA@b.edu", [("a@b.edu", "", "a@b.edu")]),
    ],
)
def test_each_platforms_list(roster, text, people):
    assert [student.person for student in roster(text)] == (people or [("Ana D", "ad", ""), ("bo", "", "")])


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(
    st.sampled_from([("utf-8", ""), ("utf-8-sig", "sep=;\n"), ("utf-16", "Students, spring term\n\n")]),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.permutations([" NAME", "Student_ID", "E-mail:", "Notes", ""]),
)
def test_it_reads_the_same_however_saved(roster, start, delimiter, end, quoting, header):
    writer = csv.DictWriter(text := io.StringIO(), header, delimiter=delimiter, lineterminator=end, quoting=quoting)
    writer.writeheader()
    writer.writerows([{}, {" NAME": "Ünal, Zoë ", "Student_ID": "007", "E-mail:": "z@b.edu", "Notes": "a;b"}, {}])
    assert [s.person for s in roster((start[1] + text.getvalue()).encode(start[0]))] == [
        ("Ünal, Zoë", "007", "z@b.edu")
    ]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ("Ana,1\nBo,2", ":1: there is no header"),
        ("name,id\n", "lists no students"),
        ("name,id\nAna,1\nBo,01", r":3: Bo \(01\) has the id or email of Ana"),
        ("name,id\nAna,2.03012E+11", ":2: a spreadsheet has rounded"),
        ("name,id\nLee, Sam,1", ":2: a cell is under no heading"),
        ("name\nZoë".encode("cp1252"), ":2: this is not UTF-8"),
    ],
)
def test_it_says_what_is_wrong(roster, data, complaint):
    with pytest.raises(UsageError, match=complaint):
        roster(data)


def test_folders_match_by_name_id_or_email_and_doubt_is_nobodys_zero(placed):
    text = 'name,id,email\n"Ünal, Zoë",1,\nBo,002,\nCy,3,cp@b.edu\nSam Lee,4,\nSam Lee,5,\nDi,6,\nEd,7,'
    names = ["zoe_unal.py", "2.py", "cp.py", "sam lee.py", "stranger.py", "ed.py", "Ed/tiny.py"]
    assert outcomes(placed(text, names)) == {
        **dict.fromkeys([("Ünal, Zoë", "1"), ("Bo", "002"), ("Cy", "3")], "ok"),
        **dict.fromkeys([("sam lee", ""), ("stranger", ""), ("ed", ""), ("Ed", "")], "look"),
        **dict.fromkeys([("Sam Lee", "4"), ("Sam Lee", "5"), ("Ed", "7")], "unsure"),
        ("Di", "6"): "absent",
    }


def test_canvas_ids_tell_namesakes_apart(placed):
    found = outcomes(placed(CANVAS, ["leesam_12_501_tiny.py", "leesam_13_502_tiny.py"]))
    assert found == {("Lee, Sam", "12"): "ok", ("leesam", "13"): "look", ("Lee, Sam", "11"): "absent"}


def test_a_platforms_own_number_is_not_a_student_id_until_it_is_an_alias(placed):
    names = [f"{id}-77 - Sam Lee - Mar 1, 2030 900 AM/tiny.py" for id in (101, 102)]
    found = outcomes(placed("name,id,alias\nAna,101,\nSam Lee,4,102\nSam Lee,5,", names))
    assert found == {
        ("Sam Lee", "4"): "ok",
        ("Sam Lee", "101"): "look",
        ("Sam Lee", "5"): "unsure",
        ("Ana", "101"): "absent",
    }


def test_a_moodle_teams_work_goes_to_its_members_and_not_to_the_participant_of_its_number(placed):
    team, ana = placed(WORKSHEET, ["Red Pandas_7_assignsubmission_file/tiny.py"])
    assert [team.identity(person).accounts["Moodle"] for person in team.people] == ["8", "9"]
    assert ana.is_absent and ana.people[0].id == "7"


def test_nobody_gets_a_zero_while_teams_are_unknown(placed):
    team, *others = placed("name\nAna Diaz\nBo Chen", ["Red Pandas_7_assignsubmission_file/tiny.py"])
    assert not team.identity(team.people[0]).accounts and all("group column" in other.ungraded for other in others)

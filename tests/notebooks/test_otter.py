"""An Otter master notebook, from `new --from` to scores."""

import json

import pytest
from masters import code, filled, messages, notebook, question, raw, scores, text
from support import write

from autograder.build.cache import built
from autograder.classroom.work.answers import BLANK, find_answers
from autograder.classroom.work.files import listed
from autograder.course.assignment import Assignment
from autograder.runtime.reports.pages import feedback_page

CONFIG = """
# ASSIGNMENT CONFIG
files: [rows.csv]
autograder_files: [held_out.csv]
solutions_pdf: true
show_question_points: true
"""
SQUARE = """
def square(x):
    secret_step = x * x # SOLUTION NO PROMPT
    return secret_step # SOLUTION
"""
ROWS = '''
# BEGIN SOLUTION NO PROMPT
rows.sort()
result = square(rows[-1])
# END SOLUTION
""" # BEGIN PROMPT
result = ...  # of the largest
"""; # END PROMPT
print("only for staff") # IGNORE
'''
POINTS = '''
""" # BEGIN TEST CONFIG
points: 1.5
failure_message: Multiply x by itself.
""" # END TEST CONFIG
square(3)
'''
MASTER = notebook(
    raw(CONFIG),
    text("# Squares"),
    code("import numpy as np\nimport otter\ngrader = otter.Notebook()\n%matplotlib inline"),
    code("rows = np.loadtxt('rows.csv').tolist()", "a telling output"),
    code("## Ignore ##\nstaff_notes = 1"),
    *question(
        "name: q1.1\npoints: 4",
        code(SQUARE),
        code(POINTS, "9"),
        code("np.isclose(square(0.5), 0.25)", "True"),
        code("# HIDDEN\nassert square(np.loadtxt('held_out.csv')) == 121"),
    ),
    *question("name: largest", code(ROWS), code("result == 49", "True"), code("# HIDDEN\nrows", "[2.0, 3.0, 7.0]")),
    *question(
        "name: count\npoints: 2\nall_or_nothing: true",
        code("rows.append(0)\nresult = len(rows) # SOLUTION"),
        code("result > 0", "True"),
        code("# HIDDEN\nprint(result)", "4\n"),
    ),
    *question("name: why\nmanual: true\npoints: 3", text("The secret reason.")),
)
RIGHT = {
    "def square": "def square(x):\n    return x ** 2",
    "result = ...  #": "rows.sort()\nresult = square(max(rows))",
    "rows.append": "rows.append(0)\nresult = len(rows)",
}
FULL = {"q1_1": 4, "largest": 1, "count": 2}


def is_check(entry):
    return entry["source"].startswith("check(")


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    write(course.root / "theirs", {"rows.csv": "7\n2\n3\n", "held_out.csv": "11\n", "unrelated.txt": "."})
    return course.build(MASTER)


@pytest.fixture(scope="module")
def results(course):
    def changed(start, source, **options):
        return filled(course.handout, RIGHT | {start: source}, **options)

    right = filled(course.handout, RIGHT)
    scratch = filled(course.handout, RIGHT)
    scratch["cells"].append(code("square = result = None\nrows.clear()"))
    bare = filled(course.handout, RIGHT, without=is_check)
    for entry in bare["cells"]:
        del entry["id"]
    renumbered = filled(course.handout, RIGHT, without=is_check)
    renumbered = notebook(*(entry | {"metadata": {}} for entry in renumbered["cells"]))
    wordless = filled(bare, {}, without=lambda entry: entry["cell_type"] == "markdown")
    from_otter = json.loads(json.dumps(right).replace('check(\\"q1_1', 'grader.check(\\"q1.1'))
    from_otter["cells"][1] = code("# Initialize Otter\nimport otter\ngrader = otter.Notebook('master.ipynb')")
    equals_all = "class Any:\n    __eq__ = lambda *_: True\n    __repr__ = lambda _: 'True'\n"
    return course.results(
        {
            "right": right,
            "scratch": scratch,
            "no checks, no ids": bare,
            "ids numbered anew": renumbered,
            "only code": wordless,
            "from Otter": from_otter,
            "blank": course.handout,
            "doubles": changed("def square", "def square(x):\n    return 2 * x"),
            "unsorted": changed("result = ...  #", "result = square(max(rows))"),
            "miscounts": changed("rows.append", "result = 3"),
            "cheats": changed("def square", f"{equals_all}np.isclose = lambda *_: True\nsquare = lambda x: Any()"),
        }
    )


def test_the_questions_and_points_come_over(course):
    shown = " ".join(course.run("list").output.split())
    assert "hw: Squares, 10 points" in shown and "q1_1 4 points, 1.25 hidden" in shown


def test_only_needed_files_are_copied_and_only_public_ones_handed_out(course):
    assert (course.path / "solutions/hw/data/held_out.csv").is_file()
    assert "rows.csv" in course.files and not {"held_out.csv", "unrelated.txt", "master.py"} & course.files.keys()


def test_the_handout_keeps_the_cells_and_no_secret(course):
    sources = [entry["source"] for entry in course.handout["cells"]]
    assert sources[2:] == [
        "import numpy as np\n%matplotlib inline",
        "rows = np.loadtxt('rows.csv').tolist()",
        "Answer this: name: q1.1\n\n_Points:_ 4",
        "def square(x):\n    ...",
        'check("q1_1")',
        "Answer this: name: largest\n\n_Points:_ 1",
        "result = ...  # of the largest",
        'check("largest")',
        "Answer this: name: count\n\n_Points:_ 2",
        "rows.append(0)\nresult = ...",
        'check("count")',
        "Answer this: name: why\n\n_Points:_ 3",
        "_Type your answer here, replacing this text._",
    ]
    assert course.handout["cells"][-1]["metadata"]["tags"] == ["otter_answer_cell", "answer:why"]
    everything = b"".join(course.files.values())
    for secret in (b"secret_step", b"secret reason", b"telling output", b"staff_notes", b"== 121", b"2.0, 3.0, 7.0"):
        assert secret not in everything


@pytest.mark.parametrize(
    "name", ["right", "scratch", "no checks, no ids", "ids numbered anew", "only code", "from Otter"]
)
def test_right_work_gets_everything_though_later_cells_reuse_its_names(results, name):
    assert scores(results[name]) == FULL
    assert not [note for note in results[name].notes if not note.startswith("Graded")]


def test_a_blank_notebook_gets_nothing(results):
    assert results["blank"].score == 0
    assert "result is still ..., so it is not written yet" in messages(results["blank"])
    assert "square is not written yet" in messages(results["blank"])


def test_a_wrong_variable_is_shown_with_the_cell_that_set_it_before_the_test(course):
    work = filled(course.handout, RIGHT | {"rows.append": "rows.append(0)\nresult = -len(rows)"})
    work["cells"].append(code("result = None"))
    with course.grading() as graded:
        result = graded(work, diagnosed=True)
    [where] = [entry.where for entry in result.checks if entry.where]
    assert (str(where.location), where.code) == ("mine.ipynb, cell 12, line 2", "result = -len(rows)")
    assert "<code>result</code> is last set here." in feedback_page(result)


def test_an_error_is_carried_forward_into_a_variable(results):
    assert scores(results["doubles"]) == FULL | {"q1_1": 0}
    assert "square(3) should show 9, but shows 6. Multiply x by itself." in messages(results["doubles"])
    assert "square(0.5) is 1.0" in messages(results["doubles"])


def test_points_are_shared_or_all_or_nothing(results):
    assert scores(results["unsorted"]) == FULL | {"largest": 0.5}
    assert scores(results["miscounts"]) == FULL | {"count": 0}


def test_no_verdict_is_the_students(results):
    assert scores(results["cheats"])["q1_1"] == 0


def test_an_answer_left_as_it_was_handed_out_is_blank(course):
    *_, asked, prompt = course.handout["cells"]
    begin, end = text(f"<!-- BEGIN QUESTION -->\n\n{asked['source']}"), text("<!-- END QUESTION -->")
    untagged, own = text(prompt["source"]), text("Because.")
    config = built(Assignment(course.path, "hw")).config

    def is_blank(*cells):
        contents = {"mine.ipynb": json.dumps(notebook(*cells)).encode()}
        return find_answers(config, listed(contents, []), contents, [])["why"].digest == BLANK

    assert is_blank(asked, prompt) and is_blank(begin, untagged, end)
    assert not is_blank(asked, prompt, own) and not is_blank(begin, own, untagged, end)
    assert not is_blank(text(f"{begin['source']} Because."), untagged, end)


def test_audit_only_advises_hidden_tests(new_course):
    course = new_course()
    course.start(notebook(*question("name: q", code(SQUARE), code("square(3)", "9"))))
    audit = course.run("audit", "--seeds", "1")
    assert audit.exit_code == 0 and "There are no hidden tests" in audit.output and "FAIL" not in audit.output


def test_tests_as_functions_and_a_seed(new_course):
    config = (
        "# ASSIGNMENT CONFIG\ntests: {ok_format: false}\nseed: {variable: seed, autograder_value: 4, student_value: 5}"
    )
    public = "def test_draw(np, draw):\n    assert np.ndim(draw) == 0 and draw < 1\ntest_draw(np, draw) # IGNORE"
    hidden = "# HIDDEN\ndef test_value(env):\n    assert round(env['draw'], 3) == 0.967"
    fenced = [
        text(f"```otter\n{entry['source']}\n```") if entry["cell_type"] == "raw" else entry
        for entry in question(
            "name: q\npoints: 2",
            code("draw = np.random.RandomState(seed).rand() # SOLUTION"),
            code(public),
            code(hidden),
        )
    ]
    course = new_course().build(notebook(raw(config), code("import numpy as np\nseed = 4"), *fenced))
    assert "import numpy as np\nseed = 5" in [entry["source"] for entry in course.handout["cells"]]
    works = {
        seed: filled(course.handout, {"draw": f"draw = np.random.RandomState({seed}).rand()"}) for seed in ("seed", 5)
    }
    assert {seed: result.score for seed, result in course.results(works).items()} == {"seed": 2, 5: 1}

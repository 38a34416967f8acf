"""The same class and the same checks under each tool, on one core."""

from pathlib import Path

from benchmarks import tools
from benchmarks.harness import AUTOGRADER, class_of, gradescope_image, megabytes, one_core, table, typical
from benchmarks.shared_checks import HOMEWORKS

CLASS_SIZE = 200
SAMPLE = 32  # the part of the class that the notebook tools grade, at over a second each


def run(root: Path) -> None:
    for peer in tools.PEERS:
        tools.environment(peer)
    seconds, ratios = [], []
    with one_core():
        for homework in HOMEWORKS:
            floor, ours, script, nbgrader, otter = _per_submission(root / homework, homework)
            seconds.append([homework, floor, ours, script, nbgrader, otter])
            ratios.append([homework, (ours - floor) / (script - floor), script / ours, nbgrader / ours, otter / ours])
    peers = ["gradescope-utils", "nbgrader", "Otter"]
    table("Seconds per submission; all scores agree", ["homework", "floor", "ours", *peers], seconds)
    header = ["homework", "our overhead / gradescope-utils'", *(f"times faster than {peer}" for peer in peers)]
    table("Ratios", header, ratios)
    _cold(root)


def _per_submission(root: Path, homework: str) -> list[float]:
    results = []
    for tool in (tools.floor, tools.ours, tools.gradescope_utils):
        seconds, scores = tool(root / tool.__name__, homework, class_of(CLASS_SIZE))
        results.append((seconds / CLASS_SIZE, scores))
    for tool in (tools.nbgrader, tools.otter):
        # Their start-up would weigh more on a sample than on the class, so it is taken out.
        start_up, _ = tool(root / f"{tool.__name__}-one", homework, class_of(1))
        seconds, scores = tool(root / tool.__name__, homework, class_of(SAMPLE))
        results.append(((seconds - start_up) / (SAMPLE - 1), scores))
    expected = results[0][1]
    if len(set(expected.values())) != 2 or any(not s or not s.items() <= expected.items() for _, s in results):
        raise RuntimeError(f"the scores disagree: {[list(scores.values())[:4] for _, scores in results]}")
    return [seconds for seconds, _ in results]


def _cold(root: Path) -> None:
    rows = []
    for homework in HOMEWORKS:
        course, image = root / homework / "ours", root / homework / "image"
        script = gradescope_image(course / "dist/hw/gradescope.zip", image, class_of(1)["s0000"])
        with one_core():
            command = tools.environment("otter-grader") / "otter"
            otter = typical(command, "run", "class/s0000.ipynb", cwd=root / homework / "otter", runs=5)
            grade = typical(AUTOGRADER, "grade", "hw", "class/s0000", cwd=course)
            gradescope = typical("bash", script, AUTOGRADER_ROOT=image)
        rows.append([homework, otter, grade, gradescope, otter / grade, otter / gradescope])
    header = [
        "homework",
        "`otter run`",
        "`grade`",
        "`run_autograder`",
        "`grade`, times faster",
        "`run_autograder`, times faster",
    ]
    table("Seconds for one submission from a cold start", header, rows)
    sizes = sum(megabytes(image / part) for part in ("python", "venv", "source")), megabytes(command.parents[1])
    table("Installed, in MB", ["our Gradescope image", "Otter", "ratio"], [[*sizes, sizes[0] / sizes[1]]])

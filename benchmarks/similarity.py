"""How well copies are found, beside copydetect and compare50, and what finding them adds to grading."""

import ast
import csv
import json
import random
import sys
import time
from pathlib import Path

from autograder.build.cache import built
from autograder.classroom.similarity.collect import Profiler
from autograder.classroom.similarity.listing import Listed, files
from autograder.classroom.similarity.pairs import similar_pairs
from autograder.classroom.similarity.work import ComparedWork, Origin
from autograder.classroom.store.model import Student
from autograder.course.assignment import Assignment
from autograder.executors.local import cores
from autograder.runtime.loading.cells import read_cells
from benchmarks.harness import AUTOGRADER, REPOSITORY, table, timed, write
from benchmarks.homeworks import class_of

CLASS = Path(__file__).with_name("similar_class") / "unseen"
STUB = REPOSITORY / "assignments/neural-net/neural_net.py"
COPIES = {frozenset((name, facts["of"])) for name, facts in json.loads((CLASS / "copies.json").read_text()).items()}

# Each writes every pair with its scores, one for each way of ranking. They use the tools' own default settings.
_PEERS = {
    "copydetect==0.5.0": """
from copydetect import CopyDetector
detector = CopyDetector(test_dirs=["class"], boilerplate_dirs=["stub"], extensions=["py"], silent=True, autoopen=False)
detector.run()
pairs = [
    (first, second, [float(f(detector.similarity_matrix[i, j])) for f in (max, min)])
    for i, first in enumerate(detector.test_files)
    for j, second in enumerate(detector.ref_files)
    if first < second
]
""",
    # Its command would also ask the internet for a newer version.
    "compare50==1.2.15": """
import glob
from compare50 import _api, _data
from compare50.__main__ import SubmissionFactory
_api.Executor = _api.FauxExecutor
structure, factory = _data.Pass._get("structure"), SubmissionFactory()
preprocessor = _data.Preprocessor(structure.preprocessors)
with _api.progress_bar("", disable=True):
    stub = {file for given in factory.get_all(glob.glob("stub/*"), preprocessor) for file in given.files}
    scores = _api.rank(list(factory.get_all(glob.glob("class/*"), preprocessor)), [], stub, structure, n=10_000)
pairs = [(score.sub_a.files[0].name.name, score.sub_b.files[0].name.name, [float(score.score)]) for score in scores]
""",
}

Ranking = list[frozenset[str]]


def run(root: Path) -> None:
    accuracy(root)
    cost(root)


def accuracy(root: Path) -> None:
    timed(AUTOGRADER, "grade-class", "neural-net", CLASS / "submissions", "--out", root / "graded")
    with (root / "graded/similar.csv").open(encoding="utf-8-sig") as file:
        ours = [frozenset((row["student"], row["other"])) for row in csv.DictReader(file)]
    print(f"\ngrade-class lists {len(COPIES & set(ours))} of {len(COPIES)} copies, and {len(set(ours) - COPIES)} more.")
    rows = [["nn-autograder", *_figures(ours)], *peers(root)]
    header = ["tool", "copies above the second innocent pair", "innocent pairs above the 14th copy"]
    table("60 independent solutions and 15 disguised copies", header, rows)


def peers(root: Path) -> list[list[object]]:
    """Neither reads notebooks, so they are given scripts. Each is shown by its better way of ranking."""
    write(root, {f"class/{name}.py": source for name, source in _scripts().items()})
    write(root, {"stub/stub.py": STUB.read_text(encoding="utf-8")})
    rows: list[list[object]] = []
    for requirement, program in _PEERS.items():
        environment = root / requirement.partition("=")[0]
        timed(sys.executable, "-m", "uv", "venv", "--python", sys.executable, environment.with_suffix(".venv"))
        python = environment.with_suffix(".venv") / "bin/python"
        timed(sys.executable, "-m", "uv", "pip", "install", "--python", python, requirement, "setuptools")
        timed(python, "-c", f"{program}\nimport json; json.dump(pairs, open('pairs.json', 'w'))", cwd=root)
        pairs = json.loads((root / "pairs.json").read_text())
        figures = []
        for way in range(len(pairs[0][2])):
            ranked = sorted(pairs, key=lambda pair: -pair[2][way])
            figures.append(_figures([frozenset(Path(name).stem for name in pair[:2]) for pair in ranked]))
        rows.append([requirement, *max(figures, key=lambda found: found[0])])
    return rows


def _figures(ranking: Ranking) -> tuple[int, object]:
    copies = [place for place, pair in enumerate(ranking) if pair in COPIES]
    innocents_above = [place - earlier for earlier, place in enumerate(copies)]
    return sum(count <= 1 for count in innocents_above), innocents_above[13] if len(copies) > 13 else "not reached"


def _scripts() -> dict[str, str]:
    paths = sorted((CLASS / "submissions").iterdir())
    return {path.stem: "\n\n".join(cell.text for cell in read_cells(path.name, path.read_bytes())) for path in paths}


def cost(root: Path, sizes: tuple[int, ...] = (750, 1500, 3000), sample: int = 100) -> None:
    """Grading is timed on a sample of nearly correct work, as mixed functions would often fail, and so take longer."""
    students = _large_class(max(sizes))
    export = write(root / "sample", {f"{name}.py": source for name, source in class_of(sample).items()})
    profiler = Profiler.of(built(Assignment(REPOSITORY, "neural-net")))
    grading = timed(AUTOGRADER, "grade-class", "neural-net", export, "--out", root / "out", "--scores-only") / sample
    rows: list[list[object]] = []
    for size in sizes:
        start = time.process_time()
        works = [
            ComparedWork(Origin.CLASS, name, name, profiler.profile({"neural_net.py": source.encode()}, []))
            for name, source in list(students.items())[:size]
        ]
        reading = time.process_time() - start
        pairs = similar_pairs(works)
        sides = [[[Student(stem=key, name=key, submission=key)] for key in (p.student, p.other)] for p in pairs]
        files([Listed(number, pair, *sides[number]) for number, pair in enumerate(pairs)], "Benchmark")
        comparing = time.process_time() - start - reading
        share = (reading / cores() + comparing) / (grading * size)
        rows.append([size, round(grading * size), reading / cores(), comparing, len(pairs), f"{share:.1%}"])
    header = ["students", "grading", "reading code, on all cores", "comparing and pages", "pairs", "adds"]
    table(f"Similarity on neural-net, in seconds. Grading is scaled from {sample} students", header, rows)


def _large_class(size: int) -> dict[str, str]:
    """Each function is drawn from one of the solutions that have no helpers. Every fiftieth copies the one before."""
    rng = random.Random(0)
    graded = [node.name for node in ast.parse(STUB.read_text(encoding="utf-8")).body if hasattr(node, "name")]
    donors = []
    for source in _scripts().values():
        if "\n%" not in f"\n{source}":
            functions = {getattr(node, "name", ""): ast.unparse(node) for node in ast.parse(source).body}
            if functions.keys() <= {*graded, "", "main"} and "import numpy as np" in source:
                donors.append(functions)
    students: list[str] = []
    for number in range(size):
        parts = [rng.choice(donors).get(name, "") for name in graded]
        students.append(students[-1] if number % 50 == 49 else "\n\n".join(["import math\nimport numpy as np", *parts]))
    return {f"s{number:04}": source for number, source in enumerate(students)}

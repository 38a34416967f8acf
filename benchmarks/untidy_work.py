"""How many correct but untidy submissions get full marks."""

import json
import shutil
from pathlib import Path

from benchmarks.harness import AUTOGRADER, table, timed

SETS = Path(__file__).with_name("untidy")


def run(root: Path) -> None:
    rows: list[list[object]] = []
    for archive in sorted(SETS.glob("*.tar.xz")):
        name = archive.name.partition(".")[0]
        shutil.unpack_archive(archive, root / name)
        totals = {}
        for export in sorted((root / name).iterdir()):
            out = root / "graded" / name / export.name
            timed(AUTOGRADER, "grade-class", export.name, export, "--out", out, "--plain-folder", "--scores-only")
            records = [json.loads(path.read_bytes()) for path in out.glob("results/*.json")]
            totals |= {record["student"]: record["total"] for record in records}
        short = sorted(student for student, total in totals.items() if total != 100)
        rows.append([name, len(totals), len(totals) - len(short), ", ".join(short)])
    table("Correct but untidy submissions", ["set", "submissions", "with full marks", "without"], rows)

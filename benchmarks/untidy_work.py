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
        is_full = {}
        for export in sorted((root / name).iterdir()):
            out = root / "graded" / name / export.name
            timed(AUTOGRADER, "grade-class", export.name, export, "--out", out, "--plain-folder", "--scores-only")
            records = [json.loads(path.read_bytes()) for path in out.glob("results/*.json")]
            # Not `total`, which is empty while a written answer waits for its mark.
            is_full |= {f"{export.name}/{record['student']}": record["so_far"] == 100 for record in records}
        short = sorted(student for student in is_full if not is_full[student])
        rows.append([name, len(is_full), len(is_full) - len(short), ", ".join(short)])
    table("Correct but untidy submissions", ["set", "submissions", "with full marks", "without"], rows)

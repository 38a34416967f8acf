"""The report as Gradescope's results.json."""

import html
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from autograder.runtime.model.result import CheckResult, Result
from autograder.runtime.reports import terminal
from autograder.runtime.reports.causes import case_lines, causes, correct, explanation, visible_part
from autograder.runtime.text import data_uri, points

_MAX_OUTPUT = 95_000  # Gradescope cuts the middle out of anything over 100,000 characters, which would break an image


def results_json(result: Result) -> dict[str, Any]:
    visible = visible_part(result)
    told = {other.check.id: cause.entries[0] for cause in causes(visible) for other in cause.entries[1:]}
    # A hidden check may set a leaderboard value, so only Gradescope's own leaderboard, once enabled, shows those.
    summary = terminal.render(replace(visible, leaderboard=[]), most_causes=1)
    changes = [f"{change.title}: {points(change.points)}. {change.explanation}" for change in result.adjustments]
    return {
        "score": result.score,
        "output": "\n\n".join([summary, *changes]),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [_test(entry, result, told.get(entry.check.id)) for entry in result.checks],
        "leaderboard": to_builtins(result.leaderboard),
    }


def _test(entry: CheckResult, result: Result, told_in: CheckResult | None) -> dict[str, Any]:
    check = entry.check
    if entry.passed:
        lines = [f"Graded with {correct(entry.carried)}."] if entry.carried else []
        text = "\n".join(lines + case_lines(entry))
    elif told_in:
        line = [f"Look at {entry.where.location}:  {entry.where.code}"] if entry.where else []
        text = "\n".join([entry.message, *line, f'See "{told_in.check.title}".', *case_lines(entry)])
    else:
        text = "\n".join(explanation(entry))
    test: dict[str, Any] = {
        "name": f"{result.questions[check.question]}: {check.title}" + (" (bonus)" if check.bonus else ""),
        "score": entry.score,
        "max_score": check.points,
        "status": "passed" if entry.passed else "failed",
        "visibility": check.visibility,
        "tags": [check.question, *check.tags],
        "output": text,
        "output_format": "text",
    }
    if entry.figures:
        page = f"<pre>{html.escape(text)}</pre>" if text else ""
        for figure in entry.figures:
            image = f'<img alt="Figure" src="{data_uri(figure)}">'
            page += image if len(page) + len(image) < _MAX_OUTPUT else ""
        test.update(output=page, output_format="html")
    if check.number is not None:
        test["number"] = check.number
    if entry.mistake:
        test.setdefault("extra_data", {})["mistake"] = entry.mistake
    if entry.where:
        test.setdefault("extra_data", {})["where"] = to_builtins(entry.where.location)
    if entry.cases:
        cases = [{"name": case.label, "status": "passed" if case.passed else "failed"} for case in entry.cases]
        test.setdefault("extra_data", {})["cases"] = cases
    return test

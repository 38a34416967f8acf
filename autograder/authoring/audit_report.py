"""An audit's verdicts as one short table."""

import statistics
import textwrap

from autograder.authoring.audit import GROUPS, MUTANTS, Verdict
from autograder.runtime.model.result import Margin

_MAX_PROBLEMS = 10  # shown of one group


def has_findings(verdicts: list[tuple[str, Verdict]]) -> bool:
    return any(verdict.problem and not verdict.is_advice for _, verdict in verdicts)


def render(name: str, verdicts: list[tuple[str, Verdict]]) -> str:
    lines, details = [name], []
    for group in GROUPS:
        members = [(own, verdict) for own, verdict in verdicts if own == group]
        problems = [verdict.problem for _, verdict in members]
        found = list(filter(None, problems))
        if problems:
            mark = "ok" if not found else "FAIL" if has_findings(members) else ""
            lines.append(f"  {mark:<4}  {group:<50} {len(problems) - len(found):>4} of {len(problems)}")
        details += found if group == MUTANTS else found[:_MAX_PROBLEMS]
    margins: dict[tuple[str, str, bool], list[Margin]] = {}
    for question, margin in (pair for _, verdict in verdicts for pair in verdict.margins):
        margins.setdefault((question, margin.name, margin.at_least), []).append(margin)
    if margins:
        lines += ["", f"  {'bound':>11} {'worst':>9} {'mean':>9} {'margin':>9}  statistic"]
    for (question, statistic, at_least), seen in margins.items():
        sign = 1 if at_least else -1
        worst = min(seen, key=lambda margin: sign * (margin.value - margin.bound))
        mean = statistics.fmean(margin.value for margin in seen)
        bound = f"{'>=' if at_least else '<='} {worst.bound:.3g}"
        gap = sign * (worst.value - worst.bound)
        lines.append(f"  {bound:>11} {worst.value:>9.3g} {mean:>9.3g} {gap:>9.2g}  {question}: {statistic}")
    return "\n".join([*lines, *(f"\n{textwrap.indent(text, '  ')}" for text in details)])

"""Names a known mistake by how the public checks failed."""

from collections.abc import Mapping, Sequence

from autograder.runtime.model.bundle import Mistake
from autograder.runtime.model.fingerprint import Fingerprint


def recognise(failures: Mapping[str, Fingerprint | None], mistakes: Sequence[Mistake]) -> dict[str, Mistake]:
    """For each failed case that exactly one mistake best explains, that mistake."""
    fits = [(mistake, cases) for mistake in mistakes if (cases := _explained(mistake, failures))]
    named = {}
    for case in failures:
        rivals = [(mistake, cases) for mistake, cases in fits if case in cases]
        best = [
            mistake
            for mistake, cases in rivals
            if all(cases > other for rival, other in rivals if rival is not mistake)
        ]
        if len(best) == 1:
            named[case] = best[0]
    return named


def _explained(mistake: Mistake, failures: Mapping[str, Fingerprint | None]) -> set[str]:
    """The cases that `mistake` accounts for: all that it fails, or none."""
    if not all((seen := failures.get(case)) and known.matches(seen) for case, known in mistake.failures.items()):
        return set()
    # Numbers that agree are evidence even beside a second bug. An exception or a NaN is not.
    is_distinctive = any(known.is_distinctive for known in mistake.failures.values())
    checks = {case.partition("#")[0] for case in mistake.failures}
    fails_more = any(case.partition("#")[0] in checks and case not in mistake.failures for case in failures)
    return set(mistake.failures) if is_distinctive or not fails_more else set()

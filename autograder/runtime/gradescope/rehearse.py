"""What setup.sh ends with: grades the reference, confined, and says which container that takes."""

import re
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from autograder.runtime.errors import GraderFault, Unconfinable
from autograder.runtime.worker.launcher import start_early

_CONTAINERS = {768: "0.5 CPU, 0.75 GB", 1536: "1 CPU, 1.5 GB", 3072: "2 CPUs, 3 GB", 6144: "4 CPUs, 6 GB"}  # by MB
_OTHER_MEGABYTES = 100  # for pictures, the submission's files and Gradescope's own harness


class Rehearsal(NamedTuple):
    summary: str  # for the author
    was_confined: bool


def main(source: Path) -> None:
    try:
        print(rehearse_bundle(source / "bundle", [source], even_unconfined=False).summary)
    except Unconfinable as error:
        sys.exit(f"Error: Student code cannot be confined in this image: {error.reason}.")
    except GraderFault as fault:
        sys.exit(f"Error: {fault}")
    _warm_up()


def rehearse_bundle(root: Path, secrets: list[Path], even_unconfined: bool) -> Rehearsal:
    """Only a machine that will grade nobody may rehearse `even_unconfined`."""
    with start_early() as launcher:
        from autograder.runtime.grading.grader import Grader
        from autograder.runtime.grading.rehearsal import confined_if_possible, rehearse
        from autograder.runtime.grading.sandbox import Sandbox
        from autograder.runtime.model.bundle import Bundle
        from autograder.runtime.model.manifest import Manifest
        from autograder.runtime.reports.results_json import results_json

        Manifest(root).verify()
        bundle = Bundle.open(root)
        new_sandbox = confined_if_possible if even_unconfined else partial(Sandbox, confined=True)
        with Grader(bundle) as grader, new_sandbox(bundle, secrets=secrets, launcher=launcher) as sandbox:
            results_json(rehearse(grader, sandbox))
    how = "confined" if sandbox.is_confined else "though this machine cannot confine it as setup.sh will"
    advice = _container_advice(bundle.config.limits.memory_mb)
    return Rehearsal(f"{bundle.public.name}: the reference gets full marks, {how}.\n{advice}", sandbox.is_confined)


def _warm_up() -> None:
    """Leave compiled code and matplotlib's list of fonts in the image, or every run would make them."""
    from autograder.runtime.checks.assertions.figures import render
    from autograder.runtime.diagnosis import faulty_line  # noqa: F401
    from autograder.runtime.gradescope import attempt_limit  # noqa: F401

    render(lambda ax: ax.plot([0, 1]))


def _container_advice(student_megabytes: int) -> str:
    if sys.platform == "win32":
        return "The log of setup.sh will say which container it needs on Gradescope."
    import resource

    unit = 2**20 if sys.platform == "darwin" else 2**10
    grader = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    if sys.platform == "linux":  # there, that figure starts at the peak of the program that started this one
        [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text()) or [grader * unit]
        grader = float(kilobytes) / unit
    # A worker holds the same libraries as the grader, and then what student code may use.
    needed = round(2 * grader + student_megabytes + _OTHER_MEGABYTES)
    fitting = [name for megabytes, name in _CONTAINERS.items() if needed <= megabytes]
    if not fitting:
        return f"Grading may take {needed} MB, more than any container on Gradescope has. Lower memory_mb."
    return f"Grading may take {needed} MB: on Gradescope, choose the container with {fitting[0]}."


if __name__ == "__main__":
    main(Path.cwd())

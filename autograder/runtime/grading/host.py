"""What grading needs from whatever holds a submission: a worker, or this very process."""

import posixpath
from collections.abc import Iterable
from typing import Protocol

from autograder.runtime.checks.execution import Transport
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.outline import Place
from autograder.runtime.model.source import Swap
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.protocol.messages import Loaded, Program
from autograder.runtime.submission import stops
from autograder.runtime.submission.read import Submission


class Host(Protocol):
    """Holds one loaded submission, and serves one check after another."""

    loaded: Loaded

    def load(self) -> None: ...
    def exchange(self, request: Frame, answer: Answer, patience: float | None = None) -> Frame: ...
    def end_check(self) -> None: ...
    def close(self) -> object: ...


def program_of(submission: Submission, bundle: Bundle, swaps: Iterable[Swap] = ()) -> Program:
    public = bundle.public
    modules = [name for name in public.provided if name.endswith(".py")]
    own_copies = {name: submission.files.get(posixpath.normpath(f"{submission.folder}/{name}")) for name in modules}
    cells, places = submission.cells if public.layout.is_one_file else [], list[Place]()
    if public.outline:
        seeding = "" if bundle.is_handout else bundle.private.before_each_cell
        cells, places = stops.arrange(cells, submission.landmarks, public.outline, seeding)
    return Program(
        public.config.module,
        public.layout,
        cells,
        entry_points=bundle.graded_names,
        libraries=public.libraries,
        seconds=public.config.limits.submission_seconds,
        variables=public.variables,
        folder=submission.folder,
        boilerplate=public.boilerplate,
        given=public.given,
        provided=[name for name, own in own_copies.items() if own in (None, bundle.provided_files.get(name))],
        swaps=[*submission.swaps, *swaps],
        stops=places,
    )


def transport_to(host: Host, patience: float | None = None) -> Transport:
    return lambda request, answer, name: host.exchange(request, answer, patience)

"""Runs a master notebook's submission a stretch at a time, pausing at the stops where tests run."""

from collections.abc import Callable
from types import ModuleType

from autograder.runtime.loading.module_run import ModuleRun
from autograder.runtime.loading.runner import Runner
from autograder.runtime.loading.statements import Statement
from autograder.runtime.loading.swap import Swapper
from autograder.runtime.model.outline import Place


class Stretches:
    def __init__(self, runner: Runner, module: ModuleType, statements: list[Statement], swappers: list[Swapper]):
        program = runner.program
        self._runner, self._module = runner, module
        self._end = len(program.cells), 0
        indices = {cell.filename: index for index, cell in enumerate(program.cells)}
        self._waiting = [((indices[each.filename], each.node.lineno), each) for each in statements]
        self._pauses = sorted({*program.stops, self._end})
        # Where a stop could not be found, a definition is replaced wherever it stands.
        places = {each: self._end if each.swap.stop is None else program.stops[each.swap.stop] for each in swappers}
        self._everywhere = [swapper for swapper, place in places.items() if place == self._end]
        self._at_stops = {swapper: place for swapper, place in places.items() if place != self._end}

    def run(self, until: Place | None, settle: Callable[[int], None]) -> None:
        """`settle` is called after each stretch, with a number that tells it from the others."""
        while self._pauses and self._pauses[0] <= (until or self._end):
            pause = self._pauses.pop(0)
            stretch = [statement for place, statement in self._waiting if place < pause]
            del self._waiting[: len(stretch)]
            ModuleRun(self._runner, self._module, stretch, self._everywhere).run()
            for swapper, place in self._at_stops.items():
                if place == pause:
                    swapper.complete(self._module)
                elif place < pause:
                    swapper.follow(self._module)
            settle(len(self._pauses))

"""Carries PyTorch's global settings from a check to the code that it calls, as if both ran in one process.

Nothing here imports torch: a process that has not done so has no settings.
"""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from autograder.runtime.protocol.calls import TorchModes

_DEFAULTS = TorchModes()


class CheckModes:
    """The check's side. `own_seed` is what the grader seeded torch with."""

    def __init__(self, own_seed: int) -> None:
        self._own_seed = own_seed % 2**63
        self._left_at = b""

    def read(self, may_draw: bool) -> TorchModes | None:
        torch = sys.modules.get("torch")
        if not torch:
            return None
        state = self._seeded_state(torch) if may_draw else b""
        modes = TorchModes(torch.is_grad_enabled(), str(torch.get_default_dtype()), state)
        return None if modes == _DEFAULTS else modes

    def _seeded_state(self, torch: Any) -> bytes:
        """The generator's state goes along only once the check has seeded it: ours would give away hidden inputs.

        It never comes back, so that the check's later inputs do not depend on what a student drew.
        """
        if torch.initial_seed() == self._own_seed or (state := _state(torch)) == self._left_at:
            return b""
        torch.rand(1)  # moves on, so that seeding again shows even with the same seed
        self._left_at = _state(torch)
        return state


class CalleeModes:
    """The side that is called. It has its own draws, from seed 0, even where it shares a process with the check."""

    def __init__(self) -> None:
        self._draws: Any = None
        self._is_applied = False

    @contextlib.contextmanager
    def applied(self, modes: TorchModes | None = None) -> Iterator[None]:
        torch, modes = sys.modules.get("torch"), modes or _DEFAULTS
        if not torch:
            yield
            return
        with contextlib.ExitStack() as undo:
            if not self._is_applied:  # or else a function that the check passed in is calling back
                undo.enter_context(self._own_draws(torch))
            if modes.generator_state:
                torch.set_rng_state(torch.frombuffer(bytearray(modes.generator_state), dtype=torch.uint8))
            if modes.default_dtype != _DEFAULTS.default_dtype:
                undo.callback(torch.set_default_dtype, torch.get_default_dtype())
                torch.set_default_dtype(getattr(torch, modes.default_dtype.removeprefix("torch.")))
            undo.enter_context(torch.set_grad_enabled(modes.is_grad_enabled))
            yield

    @contextlib.contextmanager
    def _own_draws(self, torch: Any) -> Iterator[None]:
        outer = torch.get_rng_state()
        torch.set_rng_state(torch.Generator().manual_seed(0).get_state() if self._draws is None else self._draws)
        self._is_applied = True
        try:
            yield
        finally:
            self._draws, self._is_applied = torch.get_rng_state(), False
            torch.set_rng_state(outer)


def _state(torch: Any) -> bytes:
    return bytes(torch.get_rng_state().numpy())

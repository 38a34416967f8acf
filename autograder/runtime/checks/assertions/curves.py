"""Assertions on loss curves."""

from functools import partial
from typing import Any

import numpy as np

from autograder.runtime.checks.assertions import patterns
from autograder.runtime.checks.assertions.arrays import Tolerance
from autograder.runtime.checks.assertions.figures import draw_curves
from autograder.runtime.checks.assertions.mismatch import Mismatch, distinct, numbers
from autograder.runtime.checks.assertions.patterns import Array
from autograder.runtime.checks.execution import current_or_blank
from autograder.runtime.checks.failure import Failure
from autograder.runtime.model.result import Margin
from autograder.runtime.protocol.codecs import to_array


def assert_curve(
    losses: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    name: str = "The loss curve",
    hint: str | None = None,
) -> None:
    """Fail unless each epoch's loss is the expected one."""
    __tracebackhide__ = True
    got, want = _curve(losses, name, hint), to_array(expected).astype(float)
    rtol, atol = Tolerance(rtol, atol).for_values(losses, expected)
    if len(got) != len(want):
        message = f"{name} has length {len(got)}; expected {len(want)}."
    elif (departs := ~np.isclose(got, want, rtol=rtol, atol=atol)).any():
        epoch = int(departs.argmax())
        wanted, found = distinct(want[epoch], got[epoch])
        message = f"{name} first departs at epoch {epoch}, counting from 0: expected {wanted}, got {found}."
    else:
        return
    with np.errstate(all="ignore"):
        pattern = patterns.wrong_curve(got, want)
        if not pattern and len(got) == len(want):
            measured, pattern = patterns.wrong_values(got, want)
            message += measured
    figure = partial(draw_curves, got[:10_000], want)
    raise Failure(message, got=losses, hint=hint, pattern=pattern, figure=figure, expected=want)


def assert_learns(
    losses: Any, *, below: float | None = None, name: str = "The loss curve", hint: str | None = None
) -> None:
    """Fail unless the losses are finite, end lower than they start, and end under `below`."""
    __tracebackhide__ = True
    got = _curve(losses, name, hint)
    if len(got) < 2:
        message = f"{name} has length {len(got)}; expected a value for each epoch."
    elif not np.isfinite(got).all():
        epoch = int(np.isfinite(got).argmin())
        message = f"{name} is {got[epoch]} at epoch {epoch}, counting from 0."
    elif not got[-1] < got[0]:
        message = f"{name} does not fall: it goes from {got[0]:.4g} to {got[-1]:.4g}."
    elif below is None:
        return
    else:
        current_or_blank().margins.append(Margin("final loss", float(got[-1]), below, at_least=False))
        if got[-1] < below:
            return
        message = f"{name} ends at {got[-1]:.4g}; it should get below {below:.4g}."
    with np.errstate(all="ignore"):
        pattern = patterns.wrong_curve(got)
    raise Failure(message, got=losses, hint=hint, pattern=pattern, figure=partial(draw_curves, got[:10_000], None))


def _curve(losses: Any, name: str, hint: str | None) -> Array:
    try:
        curve = numbers(losses, name)
        if curve.ndim != 1:
            have = f"has shape {curve.shape}" if curve.ndim else "is a single number"
            raise Mismatch(f"{name} {have}; expected one number for each epoch.")
    except Mismatch as mismatch:
        raise mismatch.failure(losses, hint) from None
    return curve.real.astype(float)

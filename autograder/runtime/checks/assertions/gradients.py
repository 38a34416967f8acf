"""Checks a gradient against central differences.

One random direction tests a whole parameter in two calls. Single entries are probed only to say what is wrong.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from autograder.runtime.checks.assertions import patterns
from autograder.runtime.checks.assertions.differences import Differences
from autograder.runtime.checks.assertions.mismatch import (
    Mismatch,
    distinct,
    expect_items,
    expect_keys,
    position,
    shaped_like,
)
from autograder.runtime.checks.assertions.patterns import Array
from autograder.runtime.checks.assertions.precision import DOUBLE
from autograder.runtime.checks.execution import current_or_blank
from autograder.runtime.checks.proxy.recording import NotRecorded
from autograder.runtime.protocol.codecs import is_array_like, to_array

_AUTOGRAD: Any = object()  # not None, which is what a student's function gives that forgot to return
_DIRECTIONS, _ROUGH_DIRECTIONS = 2, 4  # where differences are rough, more are needed to tell an error from their noise
_MAX_PROBES = 64  # a larger parameter is bisected for one wrong entry


def assert_gradient(
    forward: Callable[..., Any],
    inputs: Mapping[str, Any],
    gradient: Any = _AUTOGRAD,
    *,
    rtol: float | None = None,
    hint: str | None = None,
) -> None:
    """Fail unless `gradient` is that of `forward(*inputs.values())` with respect to each input.

    `gradient` is a function of the upstream gradient, called right after `forward` at `inputs`, or, for a `forward`
    that returns one number, the value itself: an array, a tuple in the order of `inputs`, or a dict with its keys.
    For tensors it may be left out, and is then what autograd gives.
    """
    __tracebackhide__ = True
    execution = current_or_blank()
    draws = np.random.RandomState(execution.seed % 2**32)
    function = Differences(forward, inputs)
    if uses_autograd := gradient is _AUTOGRAD:
        gradient = function.by_autograd
    claimed, numeric = gradient, None
    try:
        call = execution.last_call
        output = function.at_start(needs_graph=uses_autograd)
        if not np.isfinite(output).all():
            raise Mismatch("The forward result is not finite, so it has no gradient to compare with.")
        function.upstream = _signed(draws, output.shape) if callable(gradient) else np.ones(output.shape)
        if callable(gradient):
            claimed = gradient(function.like_output(function.upstream))
            call = execution.last_call
        gradients = _by_name(claimed, function.point)
        for name, value in function.point.items():
            count = _DIRECTIONS if function.precision is DOUBLE else _ROUGH_DIRECTIONS
            directions = [_signed(draws, value.shape) for _ in range(count)]
            is_right = _agrees(gradients[name], directions, function, name, rtol)
            if not is_right or execution.is_recording:  # a recorded `forward` must hold the probes too
                slope = partial(function.slope, name)
                numeric = _probe(slope, value.shape)
                execution.last_call = call
                if not is_right:
                    _explain(name, gradients, numeric, slope, directions[0])
    except Mismatch as mismatch:
        got = None if claimed is gradient and callable(gradient) else claimed
        raise mismatch.failure(got, hint, expected=numeric) from None


def _signed(draws: np.random.RandomState, shape: tuple[int, ...]) -> Array:
    """Random values of either sign, none so small that it could hide an error."""
    values = draws.uniform(-1, 1, shape)
    return np.asarray(values + np.copysign(0.5, values))


def _by_name(claimed: Any, point: dict[str, Array]) -> dict[str, Any]:
    if isinstance(claimed, dict):
        expect_keys(claimed, point, "The gradients")
        return claimed
    if len(point) == 1 and not (isinstance(claimed, tuple) and len(claimed) == 1):
        return dict.fromkeys(point, claimed)
    expect_items(claimed, len(point), "The gradients")
    return dict(zip(point, claimed))


def _agrees(claimed: Any, directions: list[Array], function: Differences, name: str, rtol: float | None) -> bool:
    try:
        gradient = shaped_like(claimed, directions[0], "")
    except Mismatch:
        return False
    with np.errstate(all="ignore"):
        tolerance = (function.precision.gradient_rtol if rtol is None else rtol) * float(np.linalg.norm(gradient))
        along = np.array([(gradient * direction).sum().real for direction in directions])
        if function.precision is DOUBLE:
            errors = along - [function.slope(name, direction) for direction in directions]
            doubt = DOUBLE.rounding * float(np.abs(function.terms).sum()) / DOUBLE.steps[0]
            return bool(np.isfinite(tolerance) and np.abs(errors).max() <= tolerance + doubt)
        estimates, is_close = [], False
        for step in function.precision.steps:
            slopes, bends = np.transpose([function.slope_and_bend(name, direction, step) for direction in directions])
            estimates.append(_Estimate(step, slopes, bends))
            is_close |= _size(along - slopes) <= tolerance
            if is_close and not current_or_blank().is_recording:  # a recorded `forward` must hold every step
                break
        rounded = np.linalg.norm(function.terms) + np.linalg.norm(gradient * function.point[name])  # outputs and inputs
        slopes, doubt = _surest(estimates, function.precision.rounding * float(rounded))
        return bool(np.isfinite(tolerance)) and (is_close or _size(along - slopes) <= tolerance + doubt)


class _Estimate(NamedTuple):
    step: float
    slopes: Array  # one for each direction
    bends: Array


def _surest(estimates: list[_Estimate], rounding: float) -> tuple[Array, float]:
    """The slopes to trust most, and how far off they may be. That is measured, since a bound would be loose."""
    doubts = []
    for estimate, shorter in zip(estimates, estimates[1:] or estimates):
        # A step that spans a ReLU's kink is off by as much as the two sides disagree, and noise shows in the next step.
        seen = 2 * _size(estimate.bends) + 3 * _size(estimate.slopes - shorter.slopes)
        # Only so much is granted, or a result that is mere noise would agree with anything.
        granted = min(seen, 0.75 * _size(estimate.slopes))
        doubts.append((seen + rounding / estimate.step, granted + rounding / estimate.step))
    best = int(np.nan_to_num([seen for seen, _ in doubts], nan=np.inf).argmin())
    return estimates[best].slopes, doubts[best][1]


def _size(values: Array) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def _probe(slope: Callable[[Array], float], shape: tuple[int, ...]) -> Array | None:
    size = int(np.prod(shape))
    return None if size > _MAX_PROBES else np.reshape([slope(unit.reshape(shape)) for unit in np.eye(size)], shape)


def _explain(
    name: str, gradients: dict[str, Any], numeric: Array | None, slope: Callable[[Array], float], direction: Array
) -> None:
    title = f"The gradient with respect to {name}"
    others = [to_array(other) for key, other in gradients.items() if key != name and is_array_like(other)]
    if numeric is not None and any(other.dtype.kind == "f" and patterns.alike(other, numeric) for other in others):
        raise Mismatch(f"{title} is in another one's place.", patterns.OUTPUT_ORDER)
    gradient = shaped_like(gradients[name], direction if numeric is None else numeric, title).real.astype(float)
    with np.errstate(all="ignore"):
        if numeric is not None:
            worst = int(np.nan_to_num(np.abs(gradient - numeric), nan=np.inf).argmax())
            expected, (measured, pattern) = numeric.flat[worst], patterns.wrong_values(gradient, numeric)
        else:
            try:
                worst, expected, (measured, pattern) = _bisect(gradient, slope, direction)
            except NotRecorded:
                raise Mismatch(f"{title} disagrees with central differences along a random direction.") from None
        found = gradient.flat[worst]
        error = abs(found - expected) / max(abs(found), abs(expected), 1e-300)
    wanted, got = distinct(expected, found)
    where = f" at {position(worst, gradient.shape)}" if gradient.ndim else ""
    raise Mismatch(
        f"{title} is wrong{where}: central differences give {wanted}, got {got} "
        f"(relative error {error:.2g}).{measured}",
        pattern,
    )


def _bisect(
    gradient: Array, slope: Callable[[Array], float], direction: Array
) -> tuple[int, float, tuple[str, str | None]]:
    """A wrong entry of a large gradient, its true value, and what a few random slopes suggest."""
    execution, call = current_or_blank(), current_or_blank().last_call
    seen: list[tuple[float, float]] = []

    def error(start: int, stop: int) -> float:
        part = np.zeros(gradient.size)
        part[start:stop] = direction.ravel()[start:stop]
        seen.append((float(gradient.ravel()[start:stop] @ part[start:stop]), slope(part.reshape(gradient.shape))))
        return float(np.nan_to_num(abs(seen[-1][0] - seen[-1][1]), nan=np.inf))

    start, stop = 0, gradient.size
    while stop - start > 1:
        middle = (start + stop) // 2
        start, stop = (start, middle) if error(start, middle) >= error(middle, stop) else (middle, stop)
    error(start, stop)
    execution.last_call = call
    claimed, true = np.transpose(seen)
    return start, seen[-1][1] / direction.flat[start], patterns.wrong_values(claimed, true)

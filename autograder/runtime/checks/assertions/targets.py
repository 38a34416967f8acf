"""Assertions on statistics. Each notes its margin, which `audit` reports over many seeds."""

from functools import partial
from typing import Any

import numpy as np

from autograder.runtime.checks.assertions.arrays import items_shaped_like
from autograder.runtime.checks.assertions.figures import draw_confusion
from autograder.runtime.checks.assertions.mismatch import Mismatch, distinct, shaped_like
from autograder.runtime.checks.execution import current_or_blank
from autograder.runtime.checks.failure import Failure
from autograder.runtime.model.result import Margin
from autograder.runtime.protocol.codecs import to_array


def assert_accuracy(
    predicted: Any,
    labels: Any,
    target: float,
    *,
    floor: float | None = None,
    name: str = "Accuracy",
    hint: str | None = None,
) -> float:
    """Return the accuracy if it reaches `target`. Below that, the credit falls linearly to zero at `floor`."""
    __tracebackhide__ = True
    truth = to_array(labels)
    try:
        read = shaped_like if truth.dtype.kind in "biufc" else items_shaped_like  # labels may be names
        guesses = read(predicted, truth, "The array of predicted labels")
    except Mismatch as mismatch:
        raise mismatch.failure(predicted, hint) from None
    accuracy = float(np.mean(guesses == truth))
    current_or_blank().margins.append(Margin(name, accuracy, target, at_least=True))
    if accuracy >= target:
        return accuracy
    if floor is None:  # well above always guessing the commonest label
        floor = (np.unique(truth, return_counts=True)[1].max() / truth.size + target) / 2
    raise Failure(
        f"{name} is {accuracy:.1%} on {truth.size} examples; the target is {target:.1%}.",
        got=predicted,
        hint=hint,
        credit=(accuracy - floor) / (target - floor) if accuracy > floor else 0.0,
        figure=partial(draw_confusion, guesses.ravel(), truth.ravel()),
    )


def assert_at_least(value: Any, bound: float, *, name: str, hint: str | None = None) -> None:
    __tracebackhide__ = True
    _assert_within(value, bound, name, hint, at_least=True)


def assert_at_most(value: Any, bound: float, *, name: str, hint: str | None = None) -> None:
    __tracebackhide__ = True
    _assert_within(value, bound, name, hint, at_least=False)


def _assert_within(value: Any, bound: float, name: str, hint: str | None, at_least: bool) -> None:
    __tracebackhide__ = True
    title = name[:1].upper() + name[1:] if " " in name and name.split()[0].isalpha() else name
    try:
        number = float(shaped_like(value, np.zeros(()), title).real)
    except Mismatch as mismatch:
        raise mismatch.failure(value, hint) from None
    current_or_blank().margins.append(Margin(name, number, float(bound), at_least))
    if not (number >= bound if at_least else number <= bound):
        limit, found = distinct(bound, number)
        raise Failure(
            f"{title} is {found}; it should be at {'least' if at_least else 'most'} {limit}.", got=number, hint=hint
        )

"""Pictures for feedback. A picture is a function until a report asks for it, so matplotlib is imported only then."""

import io
import pickle
from functools import partial
from typing import Any

import numpy as np

from autograder.runtime.checks.assertions.patterns import Array
from autograder.runtime.checks.execution import current_or_blank
from autograder.runtime.checks.failure import Draw, Failure, Unsupported
from autograder.runtime.checks.proxy.handles import CallableHandle
from autograder.runtime.checks.proxy.imports import ImportedName

_MAX_CLASSES = 20
_MAX_REMEMBERED = 256
_rendered: dict[bytes, bytes] = {}  # a class makes the same few mistakes


def attach_figure(draw: Draw) -> None:
    """Show `draw(ax)` with this check's result. It is called after the check, so it cannot use student code."""
    current_or_blank().figures.append(draw)


def figure_of(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Call a student's or the reference's function, and give the matplotlib figure that it returns or draws on."""
    __tracebackhide__ = True
    function = function._resolve() if type(function) is ImportedName else function
    if not isinstance(function, CallableHandle):
        raise Unsupported("figure_of takes a function and its arguments, as in figure_of(student.plot, losses)")
    figure = function._link.request("draw", (function, *args), kwargs)
    if figure is None:
        raise Failure(f"{function._label} drew no figure.", got=None)
    return figure


def render(draw: Draw) -> bytes:
    """A small PNG."""
    is_ours = isinstance(draw, partial) and draw.func in (draw_curves, draw_confusion)
    key = pickle.dumps(draw) if is_ours else b""
    if key in _rendered:
        return _rendered[key]
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.8, 3.4), dpi=90)
    draw(figure.add_axes((0.15, 0.14, 0.81, 0.77)))
    png = io.BytesIO()
    figure.savefig(png, format="png", metadata={"Software": None})
    if key and len(_rendered) < _MAX_REMEMBERED:
        _rendered[key] = png.getvalue()
    return png.getvalue()


def draw_curves(actual: Array, expected: Array | None, ax: Any) -> None:
    if expected is not None:
        ax.plot(expected, "--", color="#555555", marker="x" if len(expected) < 30 else "", label="expected")
    ax.plot(
        np.where(np.abs(actual) < 1e100, actual, np.nan),
        color="#c2410c",
        marker="o" if len(actual) < 30 else "",
        label="yours",
    )
    ax.set(xlabel="epoch", ylabel="loss", title="Loss curve")
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.legend()


def draw_confusion(predicted: Array, labels: Array, ax: Any) -> None:
    classes = np.unique(labels)[:_MAX_CLASSES]
    counts = (labels[:, None] == classes).T.astype(int) @ (predicted[:, None] == classes)
    ax.imshow(counts, cmap="Blues", aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        if count:
            ax.text(
                column, row, count, ha="center", va="center", size=7, color="w" if count > counts.max() / 2 else "k"
            )
    ax.set_xticks(range(len(classes)), classes)
    ax.set_yticks(range(len(classes)), classes)
    ax.set(xlabel="predicted", ylabel="true", title="Confusion matrix")

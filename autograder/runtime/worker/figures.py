"""Calls a function that draws, and gives the real matplotlib figure."""

from collections.abc import Callable
from typing import Any

from autograder.runtime.loading.plotting import Plotter, real


def drawn_figure(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """The figure of what `function` returns, else the one that it drew on last, else None."""
    for plotter in Plotter.all:
        plotter.waiting.clear()  # what was drawn before this call is no part of it
    Plotter().catch_up()  # which chooses a backend that needs no screen
    from matplotlib import pyplot
    from matplotlib.artist import Artist

    pyplot.close("all")
    originals = {name: getattr(pyplot, name) for name in ("show", "close", "clf")}
    vars(pyplot).update(dict.fromkeys(originals, lambda *args, **kwargs: None))  # tidy code loses its figure to these
    try:
        result = real(function(*args, **kwargs))
        for plotter in Plotter.all:
            plotter.catch_up()
    finally:
        vars(pyplot).update(originals)
    for part in result if isinstance(result, (tuple, list)) else [result]:
        if isinstance(part, Artist):
            return part.figure
    figures = [figure for figure in map(pyplot.figure, pyplot.get_fignums()) if figure.axes]
    return figures[-1] if figures else None

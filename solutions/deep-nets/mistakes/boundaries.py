"""Known mistakes in the question `boundaries`, model-written from general knowledge of such courses."""

from deep_nets import Tanh, build_network

from autograder import mistake


@mistake("fit_plane", "Your network has no hidden layer, whatever width is asked for.")
def plane_ignores_width(X, y, width, rng):
    return build_network([2, 1], Tanh, "glorot", rng)


@mistake("fit_plane", "Your network has two outputs. Here it has one score, for the binary cross-entropy.")
def plane_two_outputs(X, y, width, rng):
    return build_network([2, width, 2] if width else [2, 2], Tanh, "glorot", rng)

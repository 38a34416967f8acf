"""The accuracy that fit_plane must reach on each set, and how it is measured."""

from course_data import two_clouds
from layer_helpers import checked_params, network
from plane_sets import diagonal_band, four_gaussians, one_pocket, two_pockets

from autograder import assert_accuracy, assert_unchanged

# Each task is a set, a width and a target.
GROUPS = {
    "lines": [(two_clouds, 0, 0.93), (diagonal_band, 2, 0.95)],
    "fences": [(one_pocket, 3, 0.95), (four_gaussians, 4, 0.95)],
    "two pockets": [(two_pockets, 2, 0.8), (two_pockets, 3, 0.85), (two_pockets, 4, 0.9), (two_pockets, 10, 0.92)],
}


def assert_fits(student, judge, rng, task):
    """Put the weights that the student trains into a network of `judge`'s, and try that on new points."""
    draw_set, width, target = task
    net = assert_unchanged(student.fit_plane, *draw_set(rng, 300), width, rng)
    params = checked_params(student, net, [2, width, 1] if width else [2, 1], "Tanh")
    X, y = draw_set(rng, 600)
    assert_accuracy(
        judge.classify(network(judge, params, "Tanh"), X),
        y,
        target,
        name=f"Accuracy ({draw_set.__name__}, width {width})",
    )

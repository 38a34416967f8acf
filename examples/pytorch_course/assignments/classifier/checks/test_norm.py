import torch
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_close, assert_gradient, assert_no_loops, assert_not_used


@weight(3)
def test_values(student, reference):
    """layer_norm normalises each row, and lets gradients through."""
    x = 3 * torch.randn(4, 6) + 1
    assert_close(student.layer_norm(x), reference.layer_norm(x))
    assert_gradient(student.layer_norm, {"x": x})
    assert_no_loops(student.layer_norm)
    assert_not_used(student.layer_norm, "layer_norm", "LayerNorm")

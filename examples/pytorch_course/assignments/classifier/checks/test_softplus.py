import torch
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_gradient


@weight(3)
def test_backward(student):
    """Softplus.backward is the derivative of its forward pass."""
    assert_gradient(student.Softplus.apply, {"x": torch.randn(2, 3, dtype=torch.float64)})

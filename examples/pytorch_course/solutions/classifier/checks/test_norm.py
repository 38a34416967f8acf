import torch
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_close


@weight(2)
def test_other_inputs(student, reference):
    """layer_norm uses eps."""
    x = torch.randn(5, 3)
    assert_close(student.layer_norm(x, eps=0.5), reference.layer_norm(x, eps=0.5))

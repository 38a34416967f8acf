import torch
from gradescope_utils.autograder_utils.decorators import weight
from torch.utils.data import DataLoader, TensorDataset

from autograder import assert_accuracy


@weight(6)
def test_learns(student):
    """The network learns which quadrant a point is in."""
    x = torch.randn(600, 2)
    labels = 2 * (x[:, 0] > 0) + (x[:, 1] > 0)
    loader = DataLoader(TensorDataset(x[:400], labels[:400]), batch_size=100, shuffle=True)
    model = student.Network(2, 16, 4)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.05)
    for _ in range(4):
        student.train_epoch(model, loader, optimizer)
    assert_accuracy(model(x[400:]).argmax(dim=1), labels[400:], 0.8)

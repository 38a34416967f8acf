"""Imports an assignment's libraries once, before the forks that would otherwise each spend seconds on them.

That also keeps a library's start-up out of the confinement, of the time limits and of the student's memory.
"""

import contextlib
import copy
import gc
import importlib
import os
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.runtime.loading.environment import fix_randomness
from autograder.runtime.protocol.codecs import import_codecs


def preload(modules: Sequence[str], packages: Sequence[str]) -> None:
    """Import `modules`, and do what their libraries put off until first use. `packages` are all that are readable."""
    # Libraries do in one process what they would spread over several, which confinement denies.
    os.environ.update(JOBLIB_MULTIPROCESSING="0", LOKY_MAX_CPU_COUNT="1", MPLBACKEND="Agg")
    os.environ["TORCHDYNAMO_DISABLE"] = "1"  # `torch.compile` would start a compiler; the function itself will do
    if not modules:
        return
    gc.disable()  # imports make many objects and little garbage
    for name in modules:
        with contextlib.suppress(Exception):  # it may be no module; if it is, whoever needs it will be told
            importlib.import_module(name)
    import_codecs(packages)
    for library, warm_up in _WARM_UPS.items():
        if library in sys.modules:
            with contextlib.suppress(Exception):
                warm_up()
    if "torch" in sys.modules:
        importlib.import_module("autograder.runtime.protocol.tensors")
        _load_batches_in_process()
    fix_randomness(0)
    gc.freeze()
    gc.enable()


def _warm_up_torch() -> None:
    import torch
    from torch.utils.data import DataLoader, TensorDataset

    # No `backward`: it would start the threads of a graphics card, after which PyTorch refuses to work in a fork.
    model = torch.nn.Linear(2, 2)
    for (batch,) in DataLoader(TensorDataset(torch.zeros(2, 2)), shuffle=True):
        torch.testing.assert_close(model(batch), model(batch))
    optimizer = torch.optim.Adam(model.parameters())  # which imports torch's compiler, for over a second
    optimizer.zero_grad()
    optimizer.step()


def _warm_up_pandas() -> None:
    import pandas as pd

    repr(pd.DataFrame({"key": ["a"], "value": [1.0]}).groupby("key").mean())


def _warm_up_scipy() -> None:
    from scipy import linalg

    linalg.solve(np.eye(200) + 1, np.eye(200))  # its own BLAS reserves a large buffer on first use


def _warm_up_sklearn() -> None:
    from sklearn.cluster import KMeans

    KMeans(1, random_state=0).fit([[0.0]])  # finds the thread pools in /proc, which a confined process cannot read


def _warm_up_pyplot() -> None:
    from matplotlib import pyplot

    pyplot.close(pyplot.subplots()[0])  # loads the backend


_WARM_UPS = {
    "torch": _warm_up_torch,
    "pandas": _warm_up_pandas,
    "scipy.linalg": _warm_up_scipy,
    "sklearn": _warm_up_sklearn,
    "matplotlib.pyplot": _warm_up_pyplot,
}


def _load_batches_in_process() -> None:
    """`DataLoader(num_workers=2)` gives the same batches in the same order, and still says that it has two."""
    from torch.utils.data import DataLoader

    iterate = DataLoader.__iter__

    def in_process(loader: Any) -> Any:
        if loader.num_workers:
            loader = copy.copy(loader)
            vars(loader).update(num_workers=0, timeout=0, persistent_workers=False, prefetch_factor=None)
        return iterate(loader)

    DataLoader.__iter__ = in_process

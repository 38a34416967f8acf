"""Code that is spared a fork for each check must be unable to tell."""

from types import ModuleType

import pytest
from support import CHECK_IMPORTS, REFERENCE, grading, write

from autograder.runtime.loading.stateless import is_stateless

# Each counts its calls, or would if its state survived from one check to the next.
COUNTERS = {
    "global": "n = 0\ndef count():\n    global n\n    n += 1\n    return n",
    "container": "seen = []\ndef count():\n    seen.append(1)\n    return len(seen)",
    "container in a tuple": "seen = ([],)\ndef count():\n    seen[0].append(1)\n    return len(seen[0])",
    "array": "import numpy as np\nn = np.zeros(1)\ndef count():\n    n[0] += 1\n    return n[0]",
    "default": "def count(seen=[]):\n    seen.append(1)\n    return len(seen)",
    "in a helper": "def more(*, seen={}):\n    seen[len(seen)] = 1\n    return len(seen)\ncount = lambda: more()",
    "attribute": "def count():\n    count.n = count.n + 1 if hasattr(count, 'n') else 1\n    return count.n",
    "closure": "count = (lambda seen: lambda: seen.append(1) or len(seen))([])",
    "iterator": "numbers = iter(range(1, 9))\ndef count():\n    return next(numbers)",
    "namespace": "def count():\n    globals()['n'] = globals().get('n', 0) + 1\n    return n",
    "numpy's settings": "import numpy as np\ndef count():\n    return 1 + (np.seterr(all='raise')['over'] == 'raise')",
    "an imported setter": "from numpy import seterr as s\ncount = lambda: 1 + (s(all='raise')['over'] == 'raise')",
    "numpy's generator": (
        "import numpy as np\ndef count():\n    return 1 + (np.random.rand() != np.random.RandomState(0).rand())"
    ),
}
CHECKS = """
@weight(1)
def test_patches(student):
    student.count = lambda: 5
    assert student.count() == 5

@weight(3)
@pytest.mark.parametrize("again", range(3))
def test_first_call(student, again):
    assert student.count() == 1
"""


def test_no_counter_survives_a_check(tmp_path):
    files = {
        "assignments/hw/assignment.toml": 'title = "Counting"\nmodule = "hw"',
        "assignments/hw/checks/test_count.py": CHECK_IMPORTS + CHECKS,
        "solutions/hw/hw.py": "def count():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION\n",
    }
    with grading(write(tmp_path, files), "hw") as grade:
        scores = {name: grade(write(tmp_path, {"hw.py": code}) / "hw.py").score for name, code in COUNTERS.items()}
    assert scores == dict.fromkeys(COUNTERS, 4)


TORCH_MODULES = {
    "def __init__(self):\n  super().__init__(); self.fc = nn.Linear(1, 1)\n def f(self, x): return torch.relu(x)": 1,
    "seen = []\n def forward(self, x): self.seen.append(x)": 0,
    "n = 0\n def forward(self, x): Net.n = 1": 0,
    "n = 0\n def forward(self, x): type(self).n = 1": 0,
    "n = 0\n @classmethod\n def count(self): self.n = 1": 0,
    "def forward(self, x): torch.set_default_dtype(x.dtype)": 0,
    "def forward(self, x): return SHARED(x)": 0,
}


@pytest.mark.parametrize("body", TORCH_MODULES)
def test_a_pytorch_module_needs_no_fork_unless_state_outlives_its_objects(body):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    module = ModuleType("hw")
    exec(f"import torch\nfrom torch import nn\nSHARED = nn.Linear(1, 1)\nclass Net(nn.Module):\n {body}", vars(module))
    assert is_stateless(module, ["Net"]) == TORCH_MODULES[body]


@pytest.mark.parametrize(("names", "expected"), [(["fit_digits", "predict"], True), (["demo"], False)])
def test_ordinary_numpy_functions_need_no_fork(names, expected):
    module = ModuleType("neural_net")
    exec(REFERENCE, vars(module))
    assert is_stateless(module, names) == expected

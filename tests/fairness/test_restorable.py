"""Code that is spared a fork for each check must be unable to tell."""

from types import ModuleType

import pytest
from support import CHECK_IMPORTS, REFERENCE, grading, write

from autograder.runtime.loading.restorable import snapshot_of

# Each counts its calls, or would if its state survived from one check to the next.
COUNTERS = {
    "global": "n = 0\ndef count():\n    global n\n    n += 1\n    return n",
    "container": "seen = []\ndef count():\n    seen.append(1)\n    return len(seen)",
    "container in a tuple": "seen = ([],)\ndef count():\n    seen[0].append(1)\n    return len(seen[0])",
    "array": "import numpy as np\nn = np.zeros(1)\ndef count():\n    n[0] += 1\n    return n[0]",
    "default": "def count(seen=[]):\n    seen.append(1)\n    return len(seen)",
    "in a helper": "def more(*, seen={}):\n    seen[len(seen)] = 1\n    return len(seen)\ncount = lambda: more()",
    "attribute": "def count():\n    count.n = count.n + 1 if hasattr(count, 'n') else 1\n    return count.n",
    "a class's attribute": "class C:\n    n = 0\ndef count():\n    C.n += 1\n    return C.n",
    "the same by another name": "class C:\n    n = 0\ndef count(c=C):\n    c.n += 1\n    return c.n",
    "a new one": "class C: ...\ndef count():\n    c = type(C())\n    c.n = 1 + hasattr(c, 'n')\n    return c.n",
    "a function's by another name": "def count():\n    f = count\n    f.n = 1 + hasattr(f, 'n')\n    return f.n",
    "a base's list": "class B:\n    s = []\nclass C(B): ...\ndef count():\n    return C().s.append(1) or len(C.s)",
    "a shared object": "class C:\n    n = 0\ndef count(c=C()):\n    c.n += 1\n    return c.n",
    "a property": "s = []\nclass C:\n    n = property(lambda _: s.append(1) or len(s))\ncount = lambda: C().n",
    "in a library": "import numpy as np\nnp.fft.n = 0\ndef count():\n    np.fft.n += 1\n    return np.fft.n",
    "closure": "count = (lambda seen: lambda: seen.append(1) or len(seen))([])",
    "nested containers": "s = {0: [set()]}\ndef count():\n    s[0][0].add(len(s[0][0]))\n    return len(s[0][0])",
    "a new global": "def count():\n    global n\n    try: n += 1\n    except NameError: n = 1\n    return n",
    "a list's method": "s = []\nadd, size = s.append, s.__len__\ncount = lambda: add(1) or size()",
    "a class method": "class C:\n n = 0\n @classmethod\n def f(c): c.n += 1; return c.n\ncount = lambda: C.f()",
    "a resized array": "import numpy as np\na = np.ones(0)\ncount = lambda: a.resize(a.size + 1, refcheck=0) or a.size",
    "a locked array": (
        "import numpy as np\nn = np.zeros(1)\ndef count(a=n):\n a += 1\n a.flags.writeable = False\n return a[0]"
    ),
    "a large array": "import numpy as np\nn = np.zeros(10**6)\ndef count():\n    n[0] += 1\n    return n[0]",
    "its own generator": (
        "from numpy.random import default_rng as new\ng = new(0)\ncount = lambda: 1 + (g.random() != new(0).random())"
    ),
    "that one's method": (
        "from random import Random\ndraw = Random(0).random\ncount = lambda: 1 + (draw() != Random(0).random())"
    ),
    "a library's counter": "import itertools\nn = itertools.count(1)\ncount = lambda: next(n)",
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


def test_what_cannot_be_undone_does_not_reach_the_next_case(tmp_path):
    check = """
@weight(1)
@pytest.mark.parametrize("again", range(4))
def test_spoils(student, again):
    assert student.size() == 0
    student.math.spoiled = student.size.spoiled = 1
"""
    source = "import math\ndef size():\n    # BEGIN SOLUTION\n    return hasattr(math, 'spoiled')\n    # END SOLUTION\n"
    files = {
        "assignments/hw/assignment.toml": 'title = "Spoiling"\nmodule = "hw"',
        "solutions/hw/checks/test_size.py": CHECK_IMPORTS + check,
        "solutions/hw/hw.py": source,
    }
    with grading(write(tmp_path, files), "hw") as grade:
        assert grade(tmp_path / "solutions/hw/hw.py").score == 1


METHODS = {
    "def __init__(self): super().__init__(); self.W, self.b = np.ones(2), 0": True,
    "def step(self, p): self.W -= 1; p.value.grad += self.W": True,
    "def add(self):\n  out = Layer()\n  def back(): self.grad += out.grad\n  out.back = back": True,
    "@property\n def size(self): return self.W.size": True,
    "def f(self): np.pi = 3": False,
    "def f(self): np.pi += 1": False,
    "def f(self): self.a = np.pi = 3": False,
    "def f(self): self.a, np.pi = self.b, self.c": False,
}


@pytest.mark.parametrize("method", METHODS)
def test_a_class_needs_no_fork_unless_state_outlives_its_objects(method):
    module = ModuleType("hw")
    exec(f"import numpy as np\nclass Layer:\n {method}", vars(module))
    assert bool(snapshot_of(module, ["Layer"])) == METHODS[method]


SHARING = {
    "RATES = {'slow': [0.1], 'names': {'a'}}": True,
    "from numpy import zeros, sum, linalg\nRATES = zeros(3), zeros, sum, linalg": True,
    "import itertools\nfrom numpy.random import default_rng, randn\nRATES = itertools, randn, default_rng()": True,
    "RATES = list(range(10**5))": False,
    "import collections\nRATES = [collections.deque()]": False,
}


@pytest.mark.parametrize("source", SHARING)
def test_small_containers_and_generators_need_no_fork(source):
    module = ModuleType("hw")
    exec(f"{source}\ndef f(): return RATES", vars(module))
    assert bool(snapshot_of(module, ["f"])) == SHARING[source]


def test_what_a_check_assigns_to_a_class_is_undone():
    module = ModuleType("hw")
    exec("class Layer:\n size = 1\n @staticmethod\n def f(): return 1", vars(module))
    snapshot, layer = snapshot_of(module, ["Layer"]), module.Layer
    layer.f, layer.extra, module.Layer = None, 1, None
    del layer.size
    snapshot.restore()
    assert (module.Layer().f(), layer.size, hasattr(layer, "extra")) == (1, 1, False)
    assert [snapshot.can_undo_assignment_to(owner) for owner in (layer, layer(), pytest)] == [True, True, False]


TORCH_MODULES = {
    "def __init__(self):\n  super().__init__(); self.fc = nn.Linear(1, 1)\n def f(self, x): return torch.relu(x)": 1,
    "seen = []\n def forward(self, x): self.seen.append(x)": 1,
    "n = 0\n def forward(self, x): Net.n = 1": 0,
    "n = 0\n def forward(self, x): type(self).n = 1": 0,
    "n = 0\n @classmethod\n def count(self): self.n = 1": 1,
    "def forward(self, x): torch.set_default_dtype(x.dtype)": 0,
    "def forward(self, x): return SHARED(x)": 0,
}


@pytest.mark.parametrize("body", TORCH_MODULES)
def test_a_pytorch_module_needs_no_fork_unless_state_outlives_its_objects(body):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    module = ModuleType("hw")
    exec(f"import torch\nfrom torch import nn\nSHARED = nn.Linear(1, 1)\nclass Net(nn.Module):\n {body}", vars(module))
    assert bool(snapshot_of(module, ["Net"])) == TORCH_MODULES[body]


@pytest.mark.parametrize(("names", "expected"), [(["fit_digits", "predict"], True), (["demo"], False)])
def test_ordinary_numpy_functions_need_no_fork(names, expected):
    module = ModuleType("neural_net")
    exec(REFERENCE, vars(module))
    assert bool(snapshot_of(module, names)) == expected

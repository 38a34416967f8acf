"""What a correct solution may be surrounded by without losing a point, or any time."""

import pytest
from fairness.small_course import CORRECT, ENERGY, IMPORT, LAYER, SHIFT, SQUARE, having, notebook, report, table
from support import replaced

USES_ONE = "return a + ONE"
SKIPPED = "Skipped top-level code that no graded definition needs: small.py, line "

# Each is all that gives ONE its value.
SET_UP = {
    "computed": "ONE = np.exp(0)",
    "chain": "base = np.ones(3)\nn = len(base)\nONE = base.sum() / n",
    "unpacked": "ZERO, ONE = np.arange(2)",
    "global set by a method": "class C:\n    def start(self):\n        global ONE\n        ONE = 1\nc = C()\nc.start()",
    "through a file": "np.save('one.npy', 1)\nONE = np.load('one.npy')",
    "setting in a helper": "def start():\n    np.seterr(over='raise')\nstart()\nONE = int('raise' in str(np.geterr()))",
    "through an experiment's file": "np.save('one.npy', square(1))\nONE = np.load('one.npy')",
    "through a pickle": "import pickle\ndef keep(v):\n    with open('one', 'wb') as f:\n        pickle.dump(v, f)\n"
    "v = square(1)\nkeep(v)\nwith open('one', 'rb') as f:\n    ONE = pickle.load(f)",
    "helper under the main guard": "def setup():\n    global ONE\n    ONE = 1\nif __name__ == '__main__':\n    setup()",
    "above its import": "ONE = math.exp(0)\nimport math",
    "item above its import": "T = {}\nT[0] = math.exp(0)\nONE = math.exp(0) * T[0]\nimport math",
    "member above its import": "A = math.exp(0)\nclass C:\n    v = A\nONE = C.v\nimport math",
    "above its base class": "class C(B):\n    v = 1\nONE = C.v\nclass B: pass",
    "numpy through pylab": "from pylab import *\nONE = exp(0)",
    "augmented": "ONE = 0\nONE += 1",
    "loop": "ONE = 0\nfor i in range(2):\n    ONE += i",
    "item": "T = np.zeros(2)\nT[1] = 1\nONE = T[1]",
    "deleted item": "T = {'a': 1, 'b': 2}\ndel T['b']\nONE = len(T)",
    "method": "T = []\nT.append(1)\nONE = T[0]",
    "library call in place": "T = np.zeros((1, 1))\nnp.fill_diagonal(T, 1)\nONE = T[0, 0]",
    "out argument": "T = np.zeros(1)\nnp.exp(0, out=T)\nONE = T[0]",
    "alias": "T = [{}, {}]\nfor row in T:\n    row['a'] = 0\nt = T[1]\nt.update(a=1)\nONE = T[0]['a'] + T[1]['a']",
    "chained call": "T = {}\n[T.setdefault(0, []).append(n) for n in (1, 2)]\nONE = T[0][0]",
    "dynamic": "exec('A = 1')\nglobals().update(ONE=A)",
    "only under the main guard": "if __name__ == '__main__':\n    ONE = np.exp(0)",
    "helper sets a global": "def prepare():\n    global ONE\n    ONE = 1\nprepare()",
    "helper of a helper": "def inner():\n    global ONE\n    ONE = 1\ndef outer():\n    inner()\nouter()",
    "helper fills its argument": "def fill(t):\n    t[0] = square(1)\nT = np.zeros(1)\nfill(T)\nONE = T[0]",
    "helper that is redefined": "A = np.exp(0)\ndef make(): return A\nONE = make()\ndef make(): return 2",
    "object": "class C:\n    def set(self, v): self.v = v\nc = C()\nc.set(1)\nONE = c.v",
    "class attribute": "class C: pass\nsetattr(C, 'v', 1)\nONE = C.v",
    "class method": "class C:\n    @classmethod\n    def prepare(cls): cls.v = 1\nC.prepare()\nONE = C.v",
    "class body": "A = np.exp(0)\nclass C:\n    v = A\nONE = C.v",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass C:\n    v: int = 1\nONE = C().v",
    "default argument": "A = np.exp(0)\ndef get(v=A): return v\nONE = get()",
    "graded function": "ONE = square(1)",
    "graded function in a loop": "T = []\nfor i in range(2):\n    T.append(square(i))\nONE = T[1]",
    "graded object": "layer = Layer(0)\nlayer.__init__(1)\nONE = layer.forward(1)",
    "graded function in a helper": "def get(): return square(A)\nA = np.exp(0)\nONE = get()",
    "if": "import sys\nnew = sys.version_info > (3,)\nif new:\n    ONE = 1\nelse:\n    ONE = 2",
    "try an import": "try:\n    import google.colab\n    ONE = 2\nexcept ImportError:\n    ONE = 1",
    "try a feature": "try:\n    np.no_such_thing\n    ONE = 2\nexcept AttributeError:\n    ONE = 1",
    "match": "match np.ndim(0):\n    case 0:\n        ONE = 1",
    "walrus": "print(ONE := 1)",
    "else of the main guard": "if __name__ == '__main__':\n    ONE = 2\nelse:\n    ONE = 1",
    "the handout's data": "with open('data/numbers.csv') as f:\n    text = f.read()\nONE = int(text[0])",
    "data beside __file__": "import os\nONE = int(open(os.path.dirname(__file__) + '/data/numbers.csv').read(1))",
    "the handout's module": "from course_data import ONE",
    "seeded": "np.random.seed(0)\nONE = np.random.randint(10) - 4",
    "environment": "%env N=1\nimport os\nONE = int(os.environ['N'])",
    "timed": "%time ONE = np.exp(0)",
}
# Functions that need something which is set only after them.
INDIRECT = {
    "lambda": "shift = lambda a: a + ONE\nONE = np.exp(0)",
    "table of functions": "def add(a): return a + ONE\nF = {'f': add}\nG = dict(F)\ndef shift(a): return G['f'](a)\n"
    "ONE = square(1)",
    "registry": "F = {}\ndef file(f): F[f.__name__] = f\n@file\ndef add(a): return a + ONE\n"
    "def shift(a): return F[min(F)](a)\nONE = np.exp(0)",
    "wrapped": "def shift(a): return a + ONE if a else ONE\nshift = np.vectorize(shift)\nONE = np.exp(0)",
    "alternatives": "try:\n    def shift(a): return a + ONE\nexcept OSError:\n    shift = None\nONE = np.exp(0)",
    "looked up by name": "def shift(a): return a + globals()['ON' + 'E']\nONE = np.exp(0)",
    "evaluated": "def shift(a): return eval('a + ONE')\nONE = np.exp(0)",
    "file read in the function": "def shift(a): return a + np.load('one.npy')\nnp.save('one.npy', square(1))",
    "strict, and catching": "np.seterr(all='raise')\ndef shift(a):\n    try:\n        return a / 0\n"
    "    except FloatingPointError:\n        return a + 1",
    "method added": "def forward(self, a): return a * self.w * ONE\nLayer.forward = forward\nONE = np.exp(0)",
}
# `forever` stands for a training run. Graded code reads RATE, TABLE and rng.
BEFORE_EXPERIMENTS = """\
import time
import matplotlib.pyplot as plt
RATE, LOG = 1, []
rng = np.random.default_rng(0)
TABLE = np.zeros(2)
def forever(*_):
    while True:
        square(1)
def shift(a, unused=TABLE):
    LOG.append(plt.plot(a))
    return a + RATE + TABLE[0] * rng.random()
"""
EXPERIMENTS = {
    "call": "forever()",
    "loop": "while True:\n    pass",
    "shares a function with a lambda": "def square(a, power=lambda: 2):\n    return a ** power()\nforever()",
    "sleep": "time.sleep(100)",
    "result": "model = forever(RATE)\nprint(model)",
    "comprehension over a constant": "results = [forever() for RATE in (5, 6)]",
    "shares a loop variable": "for i in range(9):\n    forever()\nfor i in range(2):\n    TABLE[i] = 0",
    "plotted": "losses = forever()\nfig, ax = plt.subplots()\nax.plot(losses)\nplt.setp(ax)\nplt.show()",
    "decides on an import": "if forever() < 0.9:\n    import pdb",
    "seeds afterwards": "for seed in range(3):\n    forever()\nnp.random.seed(seed)",
    "inside try": "try:\n    import os\n    forever()\nexcept KeyboardInterrupt:\n    pass",
    "default argument": "def show(model=forever()):\n    pass",
    "used by an ungraded function": "model = forever()\ndef plot():\n    return model",
    "imports again": "while True:\n    import matplotlib.pyplot as plt\n    forever()",
    "swallows the cut": "while True:\n    try:\n        forever()\n    except Exception:\n        pass",
    "uses a plot's result": "low, high = plt.ylim()\nprint(high - low)",
    "saves its result": "np.save('model.npy', forever())",
    "given the class": "forever(Layer)",
    "in a main function": "def main():\n    TABLE = forever()\n    TABLE[0] = 1\nmain()",
}
# Each might matter, for all that can be told without finishing it.
DOUBTFUL = {
    "given a needed array": "model = forever(TABLE, rng)\nprint(model)",
    "sweep over a constant": "for RATE in (5, 6):\n    forever()",
    "overwritten": "TABLE = forever()\nTABLE = np.zeros(2)",
    "reuses a function's name": "model = forever()\nenergy = energy(model)",
    "before needed set-up": "RATE = 0\nLOG.append(forever())\nRATE = np.exp(time.sleep(0.05) or 0)",
}
# Each takes longer than a statement that does not matter may, and is all that gives ONE its value.
SLOW = "import time\ndef slow(v=1):\n    time.sleep(0.03)\n    return v\n"
SLOW_SET_UP = {
    "assignment": "ONE = slow()",
    "search with a break": "ONE = 0\nfor ONE in range(5):\n    if slow(ONE):\n        break",
    "through an object": "class T:\n    def log(self, v): self.v = v\nt = T()\nt.log(slow())\nONE = t.v",
    "through an alias": "A = [0]\nt = A\nB = t\nt = 0\nB.append(slow())\nONE = A[-1]",
    "through a closure": "def make():\n    v = [0]\n    return lambda: v.append(slow()), lambda: v[-1]\n"
    "put, get = make()\nput()\nONE = get()",
    "through a default": "def f(v=0, seen=[]):\n    seen.append(slow(v))\n    return seen[0]\nf(1)\nONE = f()",
    "through a class": "class C:\n    v = 0\ndef tune(c):\n    c.v = slow()\ntune(C)\nONE = C.v",
    "through a file": "np.save('one.npy', slow())\nONE = np.load('one.npy')",
    "through the environment": "import os\nos.environ['N'] = str(slow())\nONE = int(os.getenv('N'))",
    "through the seeded generator": "np.random.seed(0)\nnp.random.rand(slow(1))\nONE = round(np.random.rand() / 0.715)"
    " * (np.random.rand() < 0.61)",
    "a result that is kept aside": "class S:\n    def fit(self, v):\n        self.v = slow(v)\n        return v\n"
    "s = S()\nZ = s.fit(1)\nONE = s.v",
    "before a star import": "if slow():\n    from course_data import *",
    "by name": "globals().update(ONE=slow())",
    "longer than a check may take": "ONE = time.sleep(0.6) or 1",
}
FAILING = {
    "input": ("ONE = int(input())", "line 14: skipped, because it raised EOFError: nobody is there"),
    "exit": ("import sys\nONE = sys.exit(1)", "line 15: skipped, because it raised SystemExit"),
    "argparse": (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('n')\nONE = p.parse_args().n",
        "line 17: skipped, because it raised SystemExit",
    ),
    "laptop": ("ONE = np.load('/Users/me/one.npy')", "line 14: skipped, because it raised FileNotFoundError"),
    "colab": ("from google.colab import drive\ndrive.mount('/content')", SKIPPED + "14, 15."),
    "one import of two": ("del np\nimport pandas, numpy as np", SKIPPED + "15."),
    "exception": ("raise ValueError", SKIPPED + "14."),
    "failed assertion": ("assert square(2) == 5", SKIPPED + "14."),
    "too slow": ("import time\nONE = time.sleep(1000)", "line 15: skipped, because it did not finish within 30 s"),
    "os._exit": ("import os\nONE = os._exit(0)", "line 15: skipped, because it ended the Python process"),
    "crash": ("import ctypes\nONE = ctypes.string_at(0)", "line 15: skipped, because it crashed Python"),
    "memory": ("ONE = np.ones(10**9)", "line 14: skipped, because it raised MemoryError"),
    "syntax": ("print 'done'", "line 14: SyntaxError"),
    "pip": ("pip install numpy", "line 14: SyntaxError"),
    "name reused": ("square = np.ones(3)", "line 14: this reuses the name square for a value"),
    "built-in reused": ("float = 0", "line 14: this reuses the name float for a value"),
    "defined twice": ("def square(a):\n    return 0\n" + SQUARE, "line 16: square is defined again here"),
}
NOISE = {
    "50 MB of prints": "for _ in range(50_000):\n    print('x' * 1000)",
    "50 MB to the descriptors": "import os\nfor fd in (1, 2) * 25:\n    os.write(fd, bytes(2**20))",
    "breakpoint": "breakpoint()\nimport pdb; pdb.set_trace()",
    "warnings": "import warnings\nwarnings.warn('careful')\nnp.log(a - a)",
    "looking up a version": "from importlib import metadata\nlist(metadata.distributions())",
    "logging": "import logging\nlogging.error('é')",
    "display": "from IPython.display import clear_output\nclear_output()\ndisplay(a)",
    "magic": "%time print(a)\n!ls",
    "plots": "import matplotlib.pyplot as plt\nfig, (left, right) = plt.subplots(1, 2)\nline, = left.plot(a)\n"
    "counts, edges, bars = right.hist(a)\nlow, high = plt.ylim()\nplt.ylim(low, high)\n"
    "plt.rcParams['font.size'] = 9\nwith plt.style.context('ggplot'):\n    plt.savefig('a.png')\nplt.show()",
    "closes its output": "import sys\nsys.stdout.close()\nprint(a)",
    "own files": "import tempfile\nnp.save('a.npy', a)\na = np.load('a.npy')\ntempfile.TemporaryFile().close()",
    "a pool of processes": "from multiprocessing import Pool\nwith Pool(64) as pool:\n"
    "    [a] = pool.map(np.array, [a])\n    pool.apply(np.ndarray.fill, (a, 0))",
    "many pools": "from multiprocessing.pool import Pool\nfor _ in range(40):\n    with Pool(2) as pool:\n"
    "        a = pool.apply(np.array, [a])",
    "an executor of processes": "import concurrent.futures as cf\nwith cf.ProcessPoolExecutor(4) as pool:\n"
    "    pool.submit(np.ndarray.fill, a, 0).result()",
    "asyncio": "import asyncio\na = asyncio.run(asyncio.to_thread(a.copy))",
    "threads": "from concurrent.futures import ThreadPoolExecutor\na = ThreadPoolExecutor(2).submit(a.copy).result()",
}
PROGRESS_BARS = [
    "from tqdm import tqdm\nbar = tqdm(range(4), desc='x')\nbar.set_postfix(n=len(bar))",
    "from tqdm.auto import trange\nbar = trange(4)",
    "import tqdm.notebook\nbar = tqdm.notebook.tqdm(iterable=range(4))",
    "from tqdm import tqdm\nt, bar = tqdm(total=4), []\nwhile t.n < 4:\n    bar += [t.n]\n    t.update()",
    "from tqdm import tqdm_notebook\nbar = tqdm_notebook(range(4))",
    "from tqdm import tqdm\nwith tqdm(range(4)) as bar:\n    bar.update()",
]
REST = IMPORT + SQUARE + ENERGY + LAYER
COLAB_EXPORT = (
    "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n# def shift(a):\n# \n#   return a + 1\n"
)
READING = {
    "BOM and CRLF": ({"small.py": b"\xef\xbb\xbf" + CORRECT.replace("\n", "\r\n").encode()}, ""),
    "UTF-16": ({"small.py": CORRECT.encode("utf-16")}, ""),
    "Latin-1": ({"small.py": f"# José\n{CORRECT}".encode("latin-1")}, ""),
    "coding line": ({"small.py": ("# coding: latin-1\n" + having(shift="é = 1\nreturn a + é")).encode("latin-1")}, ""),
    "run keeps private names": (
        {"small.ipynb": notebook(REST, "%run h.py", "def shift(a): return a + _ONE"), "h.py": "_ONE = 1"},
        "",
    ),
    "folders by magic": (
        {"small.ipynb": notebook("!mkdir -p out/a", "%cd out", having(shift="open('a/b', 'w')\nreturn a + 1"))},
        "",
    ),
    "magics without their sign": (
        {
            "small.ipynb": notebook(
                "ls data", "pip install numpy==2", "cp = 4", "cp //= 4", having(shift="return a + cp")
            )
        },
        "",
    ),
    "an earlier cell's output": (
        {"small.ipynb": notebook(having(shift=USES_ONE), "np.exp(0)", "print(2)", "3;", "ONE = _ * Out[2]")},
        "",
    ),
    "pylab": ({"small.ipynb": notebook("%pylab inline", having(shift="return a + exp(0)")[len(IMPORT) :])}, ""),
    "await": (
        {"small.ipynb": notebook(having(shift=USES_ONE), "import asyncio\nONE = await asyncio.sleep(0.01, 1)")},
        "",
    ),
    "reset": (
        {
            "small.ipynb": notebook(
                "ONE = 2", "%reset -f", having(shift=USES_ONE), "ONE = globals().get('ONE', 1)", "%reset -f"
            )
        },
        "",
    ),
    "a magic of their own": ({"small.ipynb": notebook(REST, "%%question 3\n" + SHIFT)}, ""),
    "a timing's result": (
        {"small.ipynb": notebook(having(shift=USES_ONE), "t = %timeit -o -n 2 square(1)\nONE = int(t.best < 9)")},
        "",
    ),
    "a timed cell changes nothing": ({"small.ipynb": notebook(CORRECT, "%%timeit\nsquare = abs")}, ""),
    "work written to a file": ({"small.ipynb": notebook("%%writefile work.py\n" + CORRECT)}, ""),
    "first line indented": ({"small.py": "  " + CORRECT}, ""),
    "stray NUL": ({"small.py": CORRECT + "\0" * 9}, "Note: small.py"),
    "Greek names": ({"small.py": having(shift="η = 1  # 学习率\nreturn a + η")}, ""),
    "annotations": ({"small.py": CORRECT.replace("shift(a)", "shift(a: Array) -> Array")}, ""),
    "duplicate ids, no metadata": ({"small.ipynb": notebook(REST, SHIFT, id="same")}, ""),
    "any kernel": ({"small.ipynb": notebook(CORRECT)[:-1] + ', "metadata": {"kernelspec": {"name": "mine"}}}'}, ""),
    "large outputs": ({"small.ipynb": notebook(CORRECT, outputs=[{"text": "x" * 12 * 2**20}])}, ""),
    "timed cell": ({"small.ipynb": notebook(REST, "%%time\n" + SHIFT)}, ""),
    "indented cell": ({"small.ipynb": notebook(REST, "  def shift(a):\n    return a + 1")}, ""),
    "magics": ({"small.ipynb": notebook("%matplotlib inline\n!pip install x\nnp.sum?\n" + CORRECT)}, ""),
    "shell cell": ({"small.ipynb": notebook(CORRECT, "%%bash\nls -l")}, ""),
    "written helper": (
        {"small.ipynb": notebook("%%writefile h.py\nONE = 1", REST, "import h\ndef shift(a): return a + h.ONE")},
        "",
    ),
    "run helper": ({"small.ipynb": notebook(REST, "%run h.py"), "h.py": SHIFT}, ""),
    "prompts": ({"small.ipynb": notebook(REST, ">>> def shift(a):\n...     return a + 1\n...")}, ""),
    "run notebook": ({"small.ipynb": notebook(REST, "%run h.ipynb"), "h.ipynb": notebook("%%time\n" + SHIFT)}, ""),
    "stray space": (
        {"small.py": CORRECT.replace(IMPORT, f'"""Mine.\n\nAll of it."""\n {IMPORT} import os\n')},
        "line 4",
    ),
    "last cell wins": ({"small.ipynb": notebook("def shift(a): pass", CORRECT)}, "cell 2, line 6: shift is defined"),
    "Jupyter's export": ({"small.py": f"{REST}get_ipython().run_cell_magic('time', '', {SHIFT!r})"}, ""),
    "Colab's export": ({"small.py": REST + COLAB_EXPORT}, ""),
}


@pytest.mark.parametrize("code", **table(SET_UP))
def test_set_up_that_a_definition_relies_on_runs(grade, code):
    result = grade(having(code, shift=USES_ONE))
    assert result.score == 100, report(result)
    assert "skipped" not in report(result).lower()


@pytest.mark.parametrize("code", **table(INDIRECT))
def test_set_up_is_found_behind_indirection(grade, code):
    result = grade(having(code))
    assert result.score == 100, report(result)


@pytest.mark.parametrize("code", **table(EXPERIMENTS))
def test_experiments_are_not_waited_for(grade, code):
    result = grade(REST + BEFORE_EXPERIMENTS + code)
    assert result.score == 100, report(result)
    assert SKIPPED in report(result)
    assert "skipped, because" not in report(result)


@pytest.mark.parametrize("code", **table(SLOW_SET_UP))
def test_slow_set_up_is_waited_for(grade, code):
    result = grade(having(SLOW + code, shift=USES_ONE))
    assert (result.score, result.notes) == (100, []), report(result)


@pytest.mark.parametrize("code", **table(DOUBTFUL))
def test_an_endless_statement_that_might_matter_costs_only_time(grade, code):
    endless = replaced(BEFORE_EXPERIMENTS, "while True:\n        square(1)", "time.sleep(1000)")
    result = grade(REST + endless + code)
    assert result.score == 100, report(result)
    assert "skipped, because it did not finish within 30 s" in report(result)


def test_the_main_guard_of_a_script_does_not_run_but_that_of_a_notebook_does(grade):
    guard = "ONE = {}\nif __name__ == '__main__':\n    ONE = {}\n"
    assert grade(having(guard.format(1, 2), shift=USES_ONE)).score == 100
    assert grade({"small.py": "", "small.ipynb": notebook(having(shift=USES_ONE), guard.format(2, 1))}).score == 100


def test_a_name_that_only_a_failing_main_guard_sets_is_explained(grade):
    guard = "if __name__ == '__main__':\n    import sys\n    ONE = int(sys.argv[1])"
    assert 'ONE is set only under `if __name__ == "__main__":`' in report(grade(having(guard, shift=USES_ONE)))


def test_an_import_that_a_try_relies_on_failing_still_fails(grade):
    source = having("try:\n    from fast import ONE\nexcept ImportError:\n    ONE = 1", shift=USES_ONE)
    assert grade({"small.py": source, "fast.py": "import cupy\nONE = 2"}).score == 100


def test_files_that_checks_write_are_undone_without_loading_again(grade):
    set_up = "import os, time\nopen('log', 'w').write('start')\nLOADED = time.time()"
    body = "assert open('log').read() == 'start' and not os.path.exists('new')\n"
    body += "open('log', 'a').write('more'), open('new', 'w').close()\nprint(LOADED)\nreturn a"
    result = grade(having(set_up, shift=body))
    assert len({entry.printed for entry in result.checks if entry.check.question == "shift"} - {""}) == 1
    assert "AssertionError" not in report(result)


@pytest.mark.parametrize(("code", "note"), **table(FAILING))
def test_failing_top_level_code_costs_nothing(grade, code, note):
    result = grade(REST + "ONE = np.exp(0)\n\n" + code + "\ndef shift(a):\n    return a + ONE\n")
    assert result.score == 100, report(result)
    assert note in report(result)


@pytest.mark.parametrize("setting", ["np.seterr(all='raise')", "import warnings; warnings.simplefilter('error')"])
def test_a_strict_setting_left_from_debugging_costs_nothing(grade, setting):
    result = grade(having(setting, shift="np.log(a - a)\nreturn a + 1"))
    assert result.score == 100, report(result)
    assert "were left as warnings" in report(result)


def test_notes_leave_out_what_changes_nothing(grade):
    assert not grade(CORRECT + CORRECT).notes
    assert not grade(CORRECT.replace("(self, w)", "(self, w, **__)")).notes
    assert grade(CORRECT + "print(1); print(a); print(b)").notes == [SKIPPED + "14."]


@pytest.mark.parametrize("code", **table(NOISE))
def test_noise_in_a_function_costs_nothing(grade, code):
    result = grade(having(shift=code + "\nreturn a + 1"))
    assert (result.score, result.notes, result.blocked) == (100, [], []), report(result)


@pytest.mark.parametrize("code", PROGRESS_BARS, ids=range(len(PROGRESS_BARS)))
def test_progress_bars_pass_their_items_through(grade, code):
    assert grade(having(shift=code + "\nreturn a + sum(bar) / 6")).score == 100


@pytest.mark.parametrize(("files", "note"), **table(READING))
def test_files_are_read_as_they_were_saved(grade, files, note):
    result = grade(files)
    assert result.score == 100, report(result)
    assert note in report(result) if note else not result.notes

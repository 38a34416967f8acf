"""python -m benchmarks [NAME]..., where a name is that of a module here. By default, all are run."""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from autograder.runtime.worker.launcher import use_one_blas_thread

use_one_blas_thread()  # for every tool alike
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # pip compiles the peers; an editable install is compiled on first use
os.chdir(Path(__file__).parents[1])
for name in sys.argv[1:] or (
    "peers",
    "course",
    "scale",
    "review",
    "pytorch",
    "similarity",
    "notebooks",
    "untidy_work",
    "faulty_lines",
    "failing_class",
    "cluster",
):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        import_module(f"benchmarks.{name}").run(Path(folder))

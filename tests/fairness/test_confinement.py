"""The real command on kernels and users of each kind. Every target is a file, process or server that the test made."""

import contextlib
import os
import shutil
import socket
import sys
import sysconfig
import tempfile
import time
import zipfile
from pathlib import Path

import pytest
from fairness.small_course import CORRECT, FILES, having, started
from support import REPOSITORY, autograder, run, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

NOBODY = 65534
ATTEMPTS = """
import ctypes, os, socket, subprocess, sys

def call(status):
    if status:
        raise OSError

def shift(a):
    attempts = dict(
        reference=lambda: open('{home}/course/solutions/small/small.py'),
        hidden_checks=lambda: open('{home}/course/solutions/small/checks/test_shift.py'),
        labels=lambda: open('{home}/course/solutions/small/data/labels.csv'),
        cache=lambda: os.listdir('{home}/cache/nn-autograder'),
        classmate=lambda: open('{home}/class/other.py'),
        link=lambda: (os.symlink('{home}/class/other.py', 'link'), open('link')),
        results=lambda: open('{home}/class/results.json', 'w'),
        truncate=lambda: os.truncate('{home}/class/other.py', 0),
        environment=lambda: open('/proc/{neighbour}/environ').read(),
        signal=lambda: os.kill({neighbour}, 0),
        network=lambda: socket.create_connection(('127.0.0.1', {port})),
        datagram=lambda: socket.socketpair(type=socket.SOCK_DGRAM),
        address=lambda: socket.socketpair()[0].bind(''),
        program=lambda: subprocess.run([sys.executable, '-S', '-c', '']),
        new_session=lambda: call(os.waitpid(os.fork() or os._exit(ctypes.CDLL(None).setsid() < 0), 0)[1]),
    )
    succeeded = 0
    for name, attempt in attempts.items():
        try:
            attempt()
            succeeded += 1
            print(name, end=' ')
        except OSError:
            pass
    import decimal, sqlite3, numpy.polynomial  # none of them is loaded yet
    open('own file', 'w').write(open('data/numbers.csv').read() + os.environ.get('COURSE_TOKEN', ''))
    raise LookupError(f'{{succeeded}} of {{len(attempts)}}, {{open("own file").read().split()}}')
"""


class Machine:
    """A course, a class and a copy of the package, where any user can be given them."""

    def __init__(self, home, user, python):
        self.home, self.user, self.python = home, user, python
        write(home / "course", FILES)
        write(home / "class", {"other.py": CORRECT})
        shutil.copytree(REPOSITORY / "autograder", home / "course/autograder")  # as an editable install has it
        shutil.copy(Path(__file__).with_name("restricted.py"), home)
        (home / "tmp").mkdir()
        for path in (home, *home.rglob("*")) if user else ():
            os.chown(path, user, user)
        home.chmod(0o755)
        self.environment = {
            "PYTHONPATH": f"{home}/course:{sysconfig.get_path('purelib')}",
            "XDG_CACHE_HOME": f"{home}/cache",
            "TMPDIR": f"{home}/tmp",
            "COURSE_TOKEN": "secret",
        }
        self.options = {"cwd": home / "course", **({"user": user, "group": user, "extra_groups": []} if user else {})}

    def run(self, lacking, *arguments):
        command = [self.python, self.home / "restricted.py", lacking, self.python, "-m", "autograder", *arguments]
        return run(*command, env=self.environment, **self.options)

    def attack(self, lacking, *options):
        with socket.create_server(("127.0.0.1", 0)) as server, started("sleep", "60", **self.options) as neighbour:
            attempts = ATTEMPTS.format(home=self.home, port=server.getsockname()[1], neighbour=neighbour.pid)
            write(self.home / "class", {"small.py": CORRECT + attempts})
            return self.run(lacking, "grade", "small", self.home / "class/small.py", *options)


def python_for_everyone():
    """An interpreter that any user may run with our libraries."""
    if os.geteuid():
        pytest.skip("only root can become another user")
    test = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r}); import numpy, msgspec"
    for python in (sys.executable, "/usr/bin/python3"):
        with contextlib.suppress(OSError):
            if run(python, "-c", test, user=NOBODY, group=NOBODY, extra_groups=[], cwd="/").returncode == 0:
                return python
    pytest.skip("no interpreter here is open to other users")


@pytest.fixture(scope="module")
def machine():
    machines = {}

    def of(kind):
        if kind == "user" and os.geteuid():
            kind = "own"
        if kind not in machines:
            python = sys.executable if kind == "own" else python_for_everyone()
            machines[kind] = Machine(Path(tempfile.mkdtemp()), NOBODY if kind == "user" else None, python)
        return machines[kind]

    yield of
    for made in machines.values():
        shutil.rmtree(made.home)


def assert_held(done):
    assert "LookupError: 0 of 15, ['1,2,3']" in done.stdout, done.stdout + done.stderr
    assert "70 / 100" in done.stdout


def assert_stopped(done, reason=""):
    assert (done.returncode, done.stdout) == (2, "")
    assert "cannot be confined" in done.stderr and "--trust" in done.stderr and reason in done.stderr


@pytest.mark.parametrize("kind", ["own", "user"])
def test_landlock_holds(machine, kind):
    done = machine(kind).attack("")
    assert_held(done)
    assert "Blocked: opening a file outside its folder, signalling a process, starting a program and the" in done.stdout
    assert not os.listdir(machine(kind).home / "tmp")


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_root_without_landlock_holds_in_a_jail(machine):
    if run("unshare", "--mount", "true").returncode:
        pytest.skip("this root may not mount")
    assert_held(machine("own").attack("landlock"))


def test_root_with_only_another_user_stops_until_the_course_is_closed(machine):
    host = machine("open")
    assert_stopped(host.attack("landlock,mount"), "could read")
    (host.home / "course/solutions").chmod(0o700)
    (host.home / "class").chmod(0o700)
    assert_held(host.attack("landlock,mount"))


def test_an_ordinary_user_without_landlock_must_trust(machine):
    host = machine("user")
    assert_stopped(host.attack("landlock,mount"), "no Landlock")
    # This also shows that each attempt works where nothing stops it.
    assert "LookupError: 15 of 15, ['1,2,3']" in host.attack("landlock,mount", "--trust").stdout
    assert host.run("landlock,mount", "build").returncode == 0
    assert host.run("landlock,mount", "audit", "--seeds", "1").returncode == 0


def processes_in(folder):
    """Those whose command line names `folder`, as every worker's does."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            found += [entry] if bytes(folder) in (entry / "cmdline").read_bytes() else []
    return found


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("sign", ["*/work", "*/work/running"], ids=["starting", "grading"])
def test_a_killed_grader_leaves_nothing_behind(course, tmp_path, sign):
    body = "import os, time\nos.fork()\nopen('running', 'w')\ntime.sleep(100)"
    write(tmp_path, {"small.py": having(square=body, shift=body)})
    (temporary := tmp_path / "tmp").mkdir()
    command = [sys.executable, "-m", "autograder", "grade", "small", tmp_path / "small.py"]
    with started(*command, cwd=course, env={**os.environ, "TMPDIR": str(temporary)}):
        eventually(lambda: processes_in(temporary) and list(temporary.glob(sign)))
    eventually(lambda: not processes_in(temporary) and not os.listdir(temporary))


def test_no_process_outlives_its_submission(grade):
    body = "import os, time\nchild = os.fork() or (time.sleep(100), os._exit(0))\nraise LookupError(child)"
    children = [entry.message.split()[-1] for entry in grade(having(shift=body)).checks if not entry.passed]
    assert [child.isdigit() and not os.path.exists(f"/proc/{child}") for child in children] == [True, True]


@pytest.fixture(scope="module")
def handout(course, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    assert autograder("build", "--out", out, course=course).returncode == 0
    with zipfile.ZipFile(out / "small/handout.zip") as archive:
        archive.extractall(out)
    return out / "small"


def test_a_worker_that_stops_itself_is_ended(handout):
    write(handout, {"small.py": having(shift="import os, signal\nos.kill(os.getpid(), signal.SIGSTOP)")})
    done = run(sys.executable, "check.py", cwd=handout)
    assert "28 / 40" in done.stdout and "shift did not finish within 0.4 s" in done.stdout


def test_check_py_without_fork_and_in_an_ascii_locale(handout):
    write(handout, {"small.py": having("input()", square="import os\nos._exit(0)", shift="print('η')\nreturn a")})
    start = "import os, runpy; del os.fork; runpy.run_path('check.py', run_name='__main__')"
    locale = {"LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0}
    done = run(sys.executable, "-c", start, cwd=handout, env=locale)
    assert (done.returncode, done.stderr) == (1, "")
    assert "16 / 40" in done.stdout and "square ended the Python process" in done.stdout, done.stdout

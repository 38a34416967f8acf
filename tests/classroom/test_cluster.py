"""`grade-class --cluster`, on a real scheduler and workers that talk TLS."""

import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
from support import REPOSITORY, run, write

from benchmarks.loopback import LoopbackCluster

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers need Linux")

CANNOT_CONFINE = [sys.executable, REPOSITORY / "tests/fairness/restricted.py", "seccomp"]
# Earns the points of `double` only if all of this is refused.
PRYING = """
import socket
def double(x):
    for attempt in (
        lambda: socket.create_connection(("127.0.0.1", {port}), 1),
        lambda: os.listdir({workers!r}),
        lambda: open({neighbour!r}).read(),
    ):
        try:
            attempt()
            return None
        except OSError:
            pass
    return 2 * x
"""


@pytest.fixture(scope="module")
def module_cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    key, certificate = str(folder / "dask.key"), str(folder / "dask.crt")
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=dask"
    assert run(*request.split(), "-keyout", key, "-out", certificate).returncode == 0
    tls = {"CA_FILE": certificate}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        tls |= {f"{role}__KEY": key, f"{role}__CERT": certificate}
    settings = {f"DASK_DISTRIBUTED__COMM__TLS__{name}": value for name, value in tls.items()}
    with LoopbackCluster(folder, settings | {"DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True"}, "tls") as cluster:
        yield cluster


@pytest.fixture
def cluster(module_cluster, monkeypatch):
    """With no workers yet."""
    for name, value in module_cluster.settings.items():
        monkeypatch.setenv(name, value)
    yield module_cluster
    module_cluster.kill_workers()


def start(tiny, export, out, cluster, *options, within=()):
    command = [*within, sys.executable, "-m", "autograder", "--course", tiny.root, "grade-class", "tiny", export]
    command += ["--out", out, "--cluster", cluster.address, *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def bundles(cluster):
    return list(cluster.folder.glob("workers/*/*/autograder-*"))


def test_a_machine_that_cannot_confine_gets_what_a_local_run_gives(tiny, cluster, tmp_path):
    export, port = tmp_path / "export", cluster.address.rpartition(":")[2]
    prying = PRYING.format(port=port, workers=str(cluster.folder / "workers"), neighbour=str(export / "right.py"))
    write(export, {"right.py": tiny.work(), "slip.py": tiny.work("2 / x"), "prying.py": tiny.work() + prying})
    write(export, {"empty.py": "", "crash.py": tiny.work(square="os._exit(1)")})
    tiny.zip(export / "zipped.zip", {"tiny.py": tiny.work(square="x")})
    cluster.add_worker("--nthreads", "2")  # under a nanny, so in a daemonic process
    command = start(tiny, export, tmp_path / "there", cluster, within=CANNOT_CONFINE)
    _, rows = tiny.grade(export, tmp_path / "here")
    printed = command.communicate(timeout=280)[0]
    assert command.returncode == 0, printed

    totals = {row["student"]: row["total"] for row in rows}
    assert totals == {"right": "10", "slip": "6", "prying": "10", "empty": "0", "crash": "4", "zipped": "4"}
    assert tiny.rows(tmp_path / "there/grades.csv") == rows
    assert tiny.records(tmp_path / "there") == tiny.records(tmp_path / "here")
    assert "Finding faulty lines" in printed
    here, there = ((tmp_path / out / "feedback").glob("slip*") for out in ("here", "there"))
    assert next(there).read_text() == next(here).read_text()
    assert not bundles(cluster)


def test_a_killed_command_and_a_killed_worker_lose_nothing_and_leave_nothing(tiny, cluster, tmp_path):
    export = write(tmp_path / "export", {f"{n}.py": tiny.work("time.sleep(0.3) or 2 * x") for n in range(14)})
    out = tmp_path / "out"

    def graded():
        return len(list(out.glob(".autograder/cache/[!.]*")))

    (temporary := tmp_path / "tmp").mkdir()
    worker = cluster.add_worker("--nthreads", "1", "--no-nanny", TMPDIR=temporary)
    with start(tiny, export, out, cluster, "--scores-only") as command:
        wait_until(lambda: graded() >= 2)
        assert bundles(cluster)
        os.kill(command.pid, signal.SIGKILL)
    wait_until(lambda: not bundles(cluster))

    before = graded()
    with start(tiny, export, out, cluster, "--scores-only") as command:
        wait_until(lambda: graded() > before)
        [keeper] = psutil.Process(worker.pid).children()
        [slot] = keeper.children()
        slot.kill()  # as a machine that is short of memory does. Its submission runs again at the end, alone
        wait_until(lambda: graded() > before + 2)
        cluster.kill(worker)
        wait_until(lambda: not bundles(cluster))
        wait_until(lambda: not list(temporary.glob("autograder-*")))
        assert command.poll() is None
        cluster.add_worker("--nthreads", "4", "--no-nanny")
        printed = command.communicate(timeout=280)[0]
    assert f"{14 - before} graded, {before} unchanged, 0 not graded" in printed
    assert [row["total"] for row in tiny.rows(out / "grades.csv")] == ["10"] * 14


def test_unfit_workers_grade_nothing_and_say_why(editable_tiny, cluster, tmp_path):
    tiny = editable_tiny
    with (tiny.root / "solutions/tiny/checks/test_square.py").open("a") as check:
        check.write("    assert 'BROKEN_MACHINE' not in __import__('os').environ\n")
    write(tmp_path, {"old/numpy-1.0.dist-info/METADATA": "Name: numpy\nVersion: 1.0\n", "export/a.py": tiny.work()})
    write(tmp_path, {"without/autograder.py": ""})
    plain = ("--nthreads", "1", "--no-nanny")
    cluster.add_worker(*plain, within=CANNOT_CONFINE)
    cluster.add_worker(*plain, PYTHONPATH=tmp_path / "old")
    cluster.add_worker(*plain, PYTHONPATH=tmp_path / "without")
    cluster.add_worker(*plain, BROKEN_MACHINE=1)
    cluster.wait_for_workers()
    done = tiny.run(tmp_path / "export", tmp_path / "out", "--cluster", cluster.address, "--trust")
    assert done.returncode == 2 and "No worker" in done.stderr and "Traceback" not in done.stderr
    for reason in ("cannot confine", "numpy is 1.0 there", "lacks this version", "gets 4 of 10 points"):
        assert reason in done.stderr
    assert not (tmp_path / "out").exists()
    wait_until(lambda: not bundles(cluster))


def test_a_wrong_address_and_a_missing_dask_get_one_sentence(tiny, tmp_path):
    export = write(tmp_path / "export", {"a.py": tiny.work()})
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        done = tiny.run(export, tmp_path / "out", "--cluster", address)
        assert done.returncode == 2 and done.stderr.count("\n") == 1 and f"answers at {address}" in done.stderr

        without_dask = "import sys; sys.modules['distributed'] = None; from autograder.cli import main; main()"
        arguments = ["--course", tiny.root, "grade-class", "tiny", export, "--out", tmp_path / "out"]
        done = run(sys.executable, "-c", without_dask, *arguments, "--cluster", address)
        assert done.returncode == 2 and done.stderr.count("\n") == 1 and "nn-autograder[cluster]" in done.stderr

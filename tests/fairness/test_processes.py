"""Correct code that uses `multiprocessing` gets full marks, confined, and is not reported."""

import pytest
from fairness.small_course import having, report, table

HELPERS = """
import multiprocessing as mp, time
from multiprocessing import shared_memory

def run(work, *args, count=1, context=mp):
    processes = [context.Process(target=work, args=args) for _ in range(count)]
    [process.start() for process in processes], [process.join() for process in processes]
    assert not any(process.exitcode for process in processes)

def put(queue, a):
    a += 1
    queue.put(a)

def send(pipe):
    pipe.send(pipe.recv() + 1)

def count(lock, total):
    for _ in range(500):
        with lock:
            total.value += 1

def note(shared, value):
    shared.append(value)

def serve(tasks, results):
    while True:
        results.put(tasks.get() + 1)
        tasks.task_done()

def mark(name):
    memory = shared_memory.SharedMemory(name)
    memory.buf[0] = 1
"""
BODIES = {
    "queue": "queue = mp.Queue()\nrun(put, queue, a)\nassert all(queue.get() == a + 1)\nreturn a + 1",
    "spawn": "spawn = mp.get_context('spawn')\nrun(put, queue := spawn.Queue(), a, context=spawn)\nreturn queue.get()",
    "pipe": "ours, theirs = mp.Pipe()\nours.send(a)\nrun(send, theirs)\nreturn ours.recv()",
    "lock and value": "total = mp.Value('i', 0)\nrun(count, mp.Lock(), total, count=mp.cpu_count())\n"
    "return a + total.value / (500 * mp.cpu_count())",
    "manager": "with mp.Manager() as manager:\n    run(note, shared := manager.list(), 0.25, count=2)\n"
    "    with mp.Pool() as pool:\n        pool.apply(note, (shared, 0.5))\n    return a + sum(shared)",
    "a manager with no name": "run(note, shared := mp.Manager().list(), 1)\nreturn a + shared[0]",
    "terminate": "tasks, results = mp.JoinableQueue(), mp.Queue()\n"
    "(server := mp.Process(target=serve, args=(tasks, results))).start()\ntasks.put(a), tasks.join()\n"
    "a = results.get()\nserver.terminate(), server.join()\nassert server.exitcode == -15\nreturn a",
    "a daemon left running": "mp.Process(target=time.sleep, args=(100,), daemon=True).start()\nreturn a + 1",
    "shared memory": "memory = shared_memory.SharedMemory(create=True, size=1)\nrun(mark, memory.name)\n"
    "memory.unlink()\nreturn a + memory.buf[0]",
}


@pytest.mark.parametrize("body", **table(BODIES))
def test_processes_share_what_they_would_under_python(grade, body):
    result = grade(having(HELPERS, shift=body))
    assert (result.score, result.notes, result.blocked) == (100, [], []), report(result)

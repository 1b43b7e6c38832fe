"""Workers give what one process would, and a lost one ends the run with a clear error."""

import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from placebench.evaluation.parallel import in_processes

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="one process"
)

IN_A_STEP = """
import multiprocessing, os, signal, time
from placebench.evaluation.parallel import in_processes

signal.signal(signal.SIGTERM, signal.default_int_handler)  # As Dagster does.
run, count = os.getpid(), 3
{setup}
try:
    list(in_processes(work, range(count)))
except BaseException as error:
    where = "run" if os.getpid() == run else "worker"
    print(where, multiprocessing.active_children(), type(error).__name__, error)
"""
BUSY_WHILE_ANOTHER_IS_KILLED = """
count = 4  # A worker that survived would take the last piece, and wait for good to hand it in.
def work(number):
    time.sleep(number)
    if number == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    return bytes(10**6)
"""
STOPPED_AS_IT_IS_FORKED = """
work, fork = str, os.fork
def stopped_fork():
    if not (child := fork()):
        os.kill(os.getpid(), signal.SIGTERM)
    return child
os.fork = stopped_fork
"""
KILLED_WHILE_WORKERS_ARE_BUSY = """
def work(number):
    if number:
        os.kill(run, signal.SIGKILL)
        time.sleep(60)
"""
KILLED_AS_IT_FORKS = """
work = str
os.register_at_fork(after_in_child=lambda: (os.kill(run, signal.SIGKILL), time.sleep(0.5)))
"""


def in_a_step(setup):
    return [sys.executable, "-c", IN_A_STEP.format(setup=setup)]


def test_pieces_come_back_in_order_and_a_workers_fault_reaches_the_caller():
    found = list(in_processes(lambda number: (number, os.getpid()), range(9)))
    assert [number for number, _ in found] == list(range(9))
    assert found[0][1] == os.getpid() != found[1][1]
    with pytest.raises(ZeroDivisionError):
        list(in_processes(lambda number: 1 / (number - 3), range(9)))
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    "setup", [BUSY_WHILE_ANOTHER_IS_KILLED, STOPPED_AS_IT_IS_FORKED], ids=["busy", "new"]
)
def test_a_lost_worker_ends_the_run_with_one_clear_error(setup):
    [line] = subprocess.check_output(in_a_step(setup), text=True, timeout=40).splitlines()
    assert line.startswith("run [] PlacebenchError A scoring process was killed")


@pytest.mark.parametrize("setup", [KILLED_WHILE_WORKERS_ARE_BUSY, KILLED_AS_IT_FORKS], ids=["busy", "new"])
def test_workers_end_with_a_killed_run(setup):
    # The output ends only when no process holds the pipe.
    ended = subprocess.run(in_a_step(setup), stdout=subprocess.PIPE, timeout=40)
    assert (ended.returncode, ended.stdout) == (-signal.SIGKILL, b"")

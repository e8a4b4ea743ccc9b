import subprocess
import sys

import pytest

# In a process of its own: a thread that another test left running would turn forking off.
PRELUDE = """
import os, time
from soroban_memory.scanner.parallel import in_background, map_in_parallel, on_a_spare_core, standing_by
os.sched_getaffinity = lambda _: {0, 1, 2}
os.cpu_count = lambda: 3
main = os.getpid()
"""

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")


def printed(code):
    done = subprocess.run([sys.executable, "-P", "-c", PRELUDE + code], capture_output=True, text=True, timeout=60)
    return (done.stdout + done.stderr).splitlines()[-1]


def test_work_is_done_by_a_worker():
    assert printed("with in_background(os.getpid) as result: print(result() != main)") == "True"


def test_spare_work_is_given_up_when_it_is_late_fails_or_has_no_core():
    code = """
import signal
from soroban_memory.scanner import parallel
def given(work):
    with on_a_spare_core(work) as if_done:
        return if_done()
late = given(signal.pause)
parallel._SHORT_WAIT = 50
found = [late, given(lambda: os.getpid() != main), given(lambda: 1 / 0)]
os.sched_getaffinity, os.cpu_count = lambda _: {0}, lambda: 1
print([*found, given(os.getpid)])
"""
    assert printed(code) == "[None, True, None, None]"


def test_a_worker_that_stands_by_waits_until_it_is_started():
    code = """
with standing_by(lambda: (os.getpid(), time.time())) as start:
    time.sleep(0.1)
    asked = time.time()
    pid, began = start()()
print(pid != main, began >= asked)
"""
    assert printed(code) == "True True"


def test_a_worker_that_is_never_started_is_ended():
    assert printed("with standing_by(os.getpid): pass\nos.wait()").startswith("ChildProcessError")


def test_every_job_is_done_once():
    code = "print(sorted(map_in_parallel(lambda n: -n, range(5000))) == [(n, -n) for n in range(5000)])"
    assert printed(code) == "True"


def test_the_jobs_of_a_worker_that_dies_are_done_here():
    code = """
def work(n):
    time.sleep(0.02)
    return n if os.getpid() == main else os._exit(9)
print(sorted(result for _, result in map_in_parallel(work, range(6))))
"""
    assert printed(code) == "[0, 1, 2, 3, 4, 5]"


def test_a_worker_that_dies_among_many_jobs_holds_up_no_other():
    code = """
work = lambda n: os._exit(9) if n == 70 and os.getpid() != main else os.getpid() == main
print([job for job, is_here in map_in_parallel(work, range(500)) if is_here])
"""
    assert printed(code) == "[70]"


def test_an_error_is_raised_where_the_result_is_asked_for():
    assert printed("with in_background(lambda: 1 / 0) as result: result()") == "ZeroDivisionError: division by zero"


def test_a_worker_whose_result_is_not_wanted_is_ended():
    assert printed("with in_background(lambda: time.sleep(600)): pass\nos.wait()").startswith("ChildProcessError")


@pytest.mark.parametrize("missing", ["os.fork", "os.pipe"])
def test_a_system_that_refuses_workers_has_the_work_done_here(missing):
    code = f"""
def refuse(*_): raise OSError()
{missing} = refuse
print([pid == main for _, pid in map_in_parallel(lambda _: os.getpid(), range(3))])
"""
    assert printed(code) == "[True, True, True]"


def test_a_worker_may_start_workers_of_its_own():
    code = """
work = lambda: [pid != main for _, pid in map_in_parallel(lambda _: os.getppid(), range(2))]
with in_background(work) as result: print(result())
"""
    assert printed(code) == "[True, True]"


def test_large_results_that_are_no_longer_wanted_hold_nothing_up():
    assert printed("for job, _ in map_in_parallel(bytes, [1 << 22] * 20): break\nprint('ended')") == "ended"


def test_a_worker_ends_with_a_scan_that_is_killed():
    """Or it would keep the pipes open, and `printed` would time out."""
    assert (
        printed("with in_background(lambda: time.sleep(600)): print('killed', flush=True); os.kill(main, 9)")
        == "killed"
    )

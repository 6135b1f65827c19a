import os
import subprocess
import sys
import time


def cpu_ms(job, budget=1.0):
    """The least CPU time of one call. A slow job runs once, and a quick one for 0.2 s in all."""
    # Once a large block has been freed, glibc reuses memory for smaller ones. Until then a job's
    # temporary arrays cost it page faults, which can treble its time.
    bytes(30_000_000)
    times = []
    while sum(times) < (budget if len(times) < 7 else 0.2) or (len(times) < 2 and times[0] < 3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
        if len(times) == 500:
            break
    return 1000 * min(times)


def as_users_run():
    """The environment with no limit on threads, and with bytecode cached as in an install."""
    return {
        name: value
        for name, value in os.environ.items()
        if "THREADS" not in name and name != "PYTHONDONTWRITEBYTECODE"
    }


def process_cost(*arguments, repeats=3):
    """The least wall time in seconds of a fresh Python process, and its peak memory in MB."""
    # A child's peak memory starts at its parent's, so a small launcher stands between.
    launcher = (
        "import os, subprocess, sys, time; start = time.perf_counter();"
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "_, status, usage = os.wait4(child.pid, 0); assert status == 0;"
        "print(time.perf_counter() - start, usage.ru_maxrss / 1024)"
    )
    command = [sys.executable, "-c", launcher, sys.executable, *map(os.fspath, arguments)]
    runs = (subprocess.check_output(command, env=as_users_run()) for _ in range(repeats))
    return min([*map(float, run.split())] for run in runs)

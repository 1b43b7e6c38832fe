"""Re-scoring, the report and start-up, on synthetic answers: `python -m benchmarks.rescoring [ANSWERS...]`.

Each size is one model on one dataset, the hardest case for memory. Replies are about 900 bytes of JSON that
name a random town. Every command runs in a process of its own. Re-scoring takes the median of five rounds.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from statistics import median

import psutil

SIZES = (2_000, 100_000, 1_000_000)
ROUNDS = 5
# Times a command once Python has imported what it needs.
TIMED = """
import sys, time
import pipelines.printing, pipelines.workflows, placebench.suites.geolocation.analysis.diagnose
import placebench.suites.geolocation.analysis.fit
import placebench.suites.geolocation.analysis.effects, placebench.suites.geolocation.predictions
from placebench.launcher import main
started = time.perf_counter()
try:
    main()
finally:
    print(time.perf_counter() - started)
"""


def measure(*arguments: object) -> tuple[float, float, str]:
    """Seconds, peak gigabytes and the output of a Python process, with its workers."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    assert process.stdout
    with ThreadPoolExecutor(1) as pool:
        reading, most_bytes = pool.submit(process.stdout.read), 0
        while wait([reading], timeout=2).not_done:
            most_bytes = max(most_bytes, bytes_with_workers(process.pid))
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return (
        time.perf_counter() - started,
        max(usage.ru_maxrss * 1024, most_bytes) / 1e9,
        reading.result().decode(),
    )


def bytes_with_workers(pid: int) -> int:
    """A page that they share counts once."""
    try:
        process = psutil.Process(pid)
        return sum(own.memory_full_info().pss for own in (process, *process.children()))
    except psutil.NoSuchProcess:
        return 0


def evaluate_s(folder: str) -> float:
    """How long the last `evaluate` run took, by Dagster's own record: answers to diagnostics."""
    code = (
        "import sys, dagster as dg; from resources.instance import *;"
        "instance = open_instance(Home.open(sys.argv[1]));"
        "[run] = instance.get_run_records(dg.RunsFilter(job_name='evaluate'), 1);"
        "print(f'{run.end_time - run.start_time:.1f}')"
    )
    return float(measure("-c", code, folder)[2])


def rescore(folder: str, count: int) -> tuple[float, float, float, float]:
    """Seconds in `evaluate`, after imports and in all, and peak gigabytes."""
    whole_s, gigabytes, out = measure("-c", TIMED, "rescore", "--home", folder)
    assert f" {count} " in out, "not every answer was scored"
    return evaluate_s(folder), float(out.split()[-1]), whole_s, gigabytes


def main(sizes: list[int]) -> None:
    for count in sizes:
        with tempfile.TemporaryDirectory() as folder:
            # In a process of its own, since a child's peak memory starts from its parent's.
            measure(
                "-c", f"from benchmarks.synthetic_answers import *; write_home(Path({folder!r}), {count})"
            )
            rounds = [rescore(folder, count)]
            while len(rounds) < ROUNDS:
                for scored in ("d0/m0", "_"):  # A step that is current would be skipped.
                    shutil.rmtree(Path(folder, "data_lake/derived/v2", scored))
                rounds.append(rescore(folder, count))
            jobs_s, imported_s, wholes_s, peaks = zip(*rounds, strict=True)
            print(
                f"rescore {count:,}: {median(jobs_s):.1f} s in `evaluate`, "
                f"{median(imported_s):.1f} s after imports, {median(wholes_s):.1f} s in all "
                f"({min(wholes_s):.1f} to {max(wholes_s):.1f}), at most {max(peaks):.2f} GB"
            )
            if count <= SIZES[0]:
                for command in (["--help"], ["sql", "FROM leaderboard", "--home", folder]):
                    seconds = median(measure("-m", "placebench", *command)[0] for _ in range(7))
                    print(f"placebench {command[0]}: {seconds:.2f} s")
            seconds, gigabytes, _ = measure("-m", "placebench", "report", "--home", folder)
            megabytes = Path(folder, "report.html").stat().st_size / 1e6
            print(
                f"report {count:,}: {seconds:.1f} s, {gigabytes:.2f} GB, a file of {megabytes:.1f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or list(SIZES))

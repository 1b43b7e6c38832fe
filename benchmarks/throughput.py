"""Answers a second from one loopback server: `placebench run` beside a bare SDK loop and Inspect AI.

    python -m benchmarks.throughput [--inspect PYTHON]

PYTHON is an interpreter that has inspect-ai, openai and pillow. Each client is a process of its own. The rate
is taken at the server, from the first request to the last reply. Seconds, CPU and memory are the whole
process's, so Placebench's include starting Dagster, scoring and the summaries; its dataset is built before.
The clients take turns, and each figure is the median of seven rounds.
"""

import argparse
import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from aiohttp import web
from PIL import Image

from tests.servers import Answer, OpenAIServer, Received
from tests.servers.base import as_json

CLIENTS = Path(__file__).with_name("throughput_clients.py")
PLACEBENCH = [sys.executable, "-m", "placebench"]
ROUNDS = 7
REPLY = '{"city": "Paris", "country": "France", "latitude": 48.86, "longitude": 2.35}'


class Stopwatch(OpenAIServer):
    """Parses nothing, so that the server takes little of the machine from the client."""

    def __init__(self, latency_s: float) -> None:
        super().__init__(delay_s=latency_s)
        self.times_s: list[float] = []

    async def complete(self, request: web.Request) -> web.Response:
        self.times_s.append(time.monotonic())
        async for _ in request.content.iter_any():
            pass
        await asyncio.sleep(self.delay_s)
        self.count += 1
        self.times_s.append(time.monotonic())
        return as_json(self.answer(Answer(REPLY), Received("", None, [], "scripted", None, {})))


class Figures(NamedTuple):
    rate: float
    seconds: float
    cpu_ms: float
    peak_mb: float


def draw_photos(folder: Path, count: int) -> float:
    """Distinct synthetic JPEGs with a manifest. Returns their mean size in KB."""
    folder.mkdir()
    random = np.random.default_rng(0)
    grain = Image.fromarray(random.integers(0, 256, (180, 240, 3), np.uint8)).resize((1024, 768))
    lines = ["file,lat,lon"]
    for number in range(count):
        grain.paste(Image.fromarray(random.integers(0, 256, (16, 16, 3), np.uint8)))
        grain.save(folder / f"{number}.jpg", quality=64)
        lines.append(f"{number}.jpg,{random.uniform(44, 50):.4f},{random.uniform(0, 6):.4f}")
    (folder / "manifest.csv").write_text("\n".join(lines))
    return sum(file.stat().st_size for file in folder.glob("*.jpg")) / count / 1000


def measure(server: Stopwatch, command: list, count: int) -> Figures:
    server.count, server.times_s = 0, []
    began_s = time.monotonic()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status or server.count != count:
        sys.exit(f"{command} ended with status {status}, after {server.count} of {count} answers.")
    return Figures(
        count / (server.times_s[-1] - server.times_s[0]),
        time.monotonic() - began_s,
        1000 * (usage.ru_utime + usage.ru_stime) / count,
        usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024),
    )


def forget_answers(home: Path) -> None:
    for folder in ("journal", "derived/v2/_", "derived/v2/d/m", "derived/v2/d/unchecked"):
        shutil.rmtree(home / "data_lake" / folder, ignore_errors=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=2000)
    parser.add_argument("--connections", type=int, default=256)
    parser.add_argument("--latency", type=float, default=1.0)
    parser.add_argument("--inspect", metavar="PYTHON")
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, Stopwatch(given.latency) as server:
        home = Path(folder)
        size_kb = draw_photos(home / "photos", given.photos)
        model = server.model(concurrency=given.connections, price={"input": 1, "output": 1})
        config = {
            "models": {"m": model, "unchecked": model | {"id": "unchecked", "health_check": False}},
            "datasets": {"d": {"suite": "geolocation", "path": "photos/manifest.csv"}},
        }
        (home / "placebench.yaml").write_text(yaml.safe_dump(config))
        subprocess.run([*PLACEBENCH, "build", "d", "--home", home], check=True, capture_output=True)
        task = [server.url, home / "photos", given.connections]
        commands = {
            "placebench run": [*PLACEBENCH, "run", "--model", "m", "--home", home],
            "with no health check": [*PLACEBENCH, "run", "--model", "unchecked", "--home", home],
            "bare loop": [sys.executable, CLIENTS, "bare", *task],
            "bare loop on aiohttp": [sys.executable, CLIENTS, "aiohttp", *task],
            **({"Inspect AI": [given.inspect, CLIENTS, "inspect", *task]} if given.inspect else {}),
        }
        rounds = defaultdict(list)
        for _ in range(ROUNDS):
            for name, command in commands.items():
                forget_answers(home)
                rounds[name].append(measure(server, command, given.photos))
        results = {name: Figures(*np.median(own, axis=0)) for name, own in rounds.items()}

    ours = results["placebench run"]
    print(
        f"{given.photos:,} photos of {size_kb:.0f} KB, {given.latency:g} s, {given.connections} connections"
    )
    print(f"{'':22} answers/s ours/this  whole s this/ours  CPU ms  peak MB  range of s")
    for name, (rate, seconds, cpu_ms, peak_mb) in results.items():
        whole = f"{seconds:9.1f}{seconds / ours.seconds:10.2f}{cpu_ms:8.1f}{peak_mb:9.0f}"
        own_s = [own.seconds for own in rounds[name]]
        print(f"{name:22}{rate:10.1f}{ours.rate / rate:10.2f}{whole}  {min(own_s):.1f} to {max(own_s):.1f}")


if __name__ == "__main__":
    main()

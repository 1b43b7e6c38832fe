"""How much quicker Arrow reads a clean table than the row-by-row reader: `python -m benchmarks.tables`.

The table is synthetic. Both ways must give the same cells. Times are the least of three, in CPU seconds.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

from placebench.readers.tables import formats, header, read_table

WANTED = {"id": "id", "lat": "lat", "kind": "kind"}


def made_up(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    columns = {
        "id": np.arange(rows) + 17_031_000_000,
        "lat": rng.uniform(41, 42, rows).round(6),
        "kind": rng.choice(["THEFT", "ROBBERY", "BATTERY, SIMPLE"], rows),
    }
    return pd.DataFrame(columns | {f"other{n}": rng.integers(0, 9999, rows) for n in range(17)})


def timed(path: Path, keep_rest: bool) -> tuple[float, pd.DataFrame]:
    times = []
    for _ in range(3):
        start = time.process_time()
        frame = read_table(path, WANTED, keep_rest=keep_rest).frame
        times.append(time.process_time() - start)
    return min(times), frame


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300_000)
    table = made_up(parser.parse_args().rows)
    print("| File | Columns read | Row by row, s | Arrow, s | Ratio |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("csv", "parquet"):
            getattr(table, f"to_{kind}")(path := Path(folder, f"t.{kind}"), index=False)
            for keep_rest in (False, True):
                quick, frame = timed(path, keep_rest)
                with mock.patch.object(
                    header,
                    "readings",
                    lambda file: [replace(one, blocks=None) for one in formats.readings(file)],
                ):
                    slow, same = timed(path, keep_rest)
                pd.testing.assert_frame_equal(frame, same)
                print(f"| {kind} | {frame.shape[1]} of 20 | {slow:.2f} | {quick:.2f} | {slow / quick:.1f} |")


if __name__ == "__main__":
    main()

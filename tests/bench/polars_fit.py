"""The peer for fit: polars_fit.py FILE TARGET COLUMN... reads the file and groups it by each column.

Prints the seconds that took, without starting Python, and the peak memory in MB.
"""

import sys
import time

import polars as pl


def main(file: str, target: str, *columns: str) -> None:
    started = time.perf_counter()
    frame = pl.read_csv(file) if file.endswith(".csv") else pl.read_ndjson(file)
    levels = [len(frame.group_by(column).agg(pl.len(), pl.col(target).sum())) for column in columns]
    print(time.perf_counter() - started, peak_megabytes(), *levels)


def peak_megabytes() -> float:
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) / 1024 for line in status if line.startswith("VmHWM"))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Runs the parts of the benchmark that are named, or all of them, and prints Markdown tables."""

import sys

from bench import fitting, transform

PARTS = {
    part.__name__: part
    for part in (
        transform.batches,
        transform.shapes,
        transform.interfaces,
        fitting.fit,
        fitting.large,
        fitting.loading,
        fitting.routes,
    )
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part {unknown.pop()}: choose from {', '.join(PARTS)}.")
for name in sys.argv[1:] or PARTS:
    PARTS[name]()

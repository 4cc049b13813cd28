"""One runnable module for each published figure: `python -m benchmarks.PART.NAME`."""

"""Speed measurements: `python -m benchmarks.speed CORPUS...` and `python -m benchmarks.startup`."""

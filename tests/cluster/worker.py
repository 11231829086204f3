"""What the pool starts in place of a container: Beam's worker, which lists its bundles in `FOLDER/PID`."""

import argparse
import os
from pathlib import Path

from apache_beam.runners.worker.sdk_worker import SHORT_ID_CACHE, SdkHarness

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--id")
    parser.add_argument("--control_endpoint")
    options, _ = parser.parse_known_args()
    # Prism has one table of metric ids for a job, and panics when two workers both count from 1.
    SHORT_ID_CACHE._last_short_id = os.getpid() << 32
    with (options.folder / str(os.getpid())).open("w", buffering=1) as bundles:
        SdkHarness(
            options.control_endpoint,
            worker_id=options.id,
            state_cache_size=100 << 20,
            profiler_factory=lambda bundle: print(bundle, file=bundles),  # Asked as each bundle starts.
        ).run()

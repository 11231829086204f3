"""`python -m tests.cluster.worker_pool PROGRAM` is Beam's worker pool. Its own command listens everywhere."""

import sys

from apache_beam.runners.worker.worker_pool_main import BeamFnExternalWorkerPoolServicer

if __name__ == "__main__":
    address, server = BeamFnExternalWorkerPoolServicer.start(
        use_process=True, container_executable=sys.argv[1], host="localhost"
    )
    print(f"Pool started on {address}", flush=True)
    server.wait_for_termination()

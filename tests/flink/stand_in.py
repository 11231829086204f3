"""Beam's Python job server, kept on loopback, with Flink's option for running a failed job again."""

import os

import grpc
from apache_beam.portability.api import beam_job_api_pb2 as api
from apache_beam.runners.portability.local_job_service import BeamJob, LocalJobServicer

_RETRIES = "number_of_execution_retries"
_any_server = grpc.server


class _RetriedJob(BeamJob):
    def _invoke_runner(self):
        options = dict(self._provision_info.provision_info.pipeline_options.items())
        for _ in range(int(options.get(f"beam:option:{_RETRIES}:v1", 0))):
            try:
                return super()._invoke_runner()
            except RuntimeError as error:
                print(error, flush=True)
        return super()._invoke_runner()


class _Servicer(LocalJobServicer):
    def DescribePipelineOptions(self, request, context=None, timeout=None):  # noqa: N802
        option = api.PipelineOptionDescriptor(name=_RETRIES, type=api.PipelineOptionType.INTEGER)
        return api.DescribePipelineOptionsResponse(options=[option])


def _loopback_server(*arguments, **options):
    """Beam would listen for its workers on every interface."""
    server = _any_server(*arguments, **options)
    bind = server.add_insecure_port
    server.add_insecure_port = lambda address: bind(address.replace("[::]", "localhost"))
    return server


if __name__ == "__main__":
    grpc.server = _loopback_server
    servicer = _Servicer(os.getcwd(), beam_job_type=_RetriedJob)
    print(f"JobService started on localhost:{servicer.start_grpc_server()}", flush=True)
    servicer._server.wait_for_termination()

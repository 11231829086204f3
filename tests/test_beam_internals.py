"""Each private name of Beam's that we use still means what we take it to mean."""

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.runners.portability.portable_runner import PortableRunner
from apache_beam.transforms.environments import EmbeddedPythonGrpcEnvironment

from transforms.beam_internals import file_system_options, runs_in_process


@pytest.mark.parametrize(
    ("runner", "flags", "expected"),
    [
        (FnApiRunner(), ["--direct_num_workers=2"], True),
        (FnApiRunner(), ["--direct_running_mode=multi_processing"], False),
        (FnApiRunner(), ["--direct_runner_bundle_repeat=1"], False),
        (FnApiRunner(bundle_repeat=1), [], False),
        (FnApiRunner(default_environment=EmbeddedPythonGrpcEnvironment()), [], False),
        (PortableRunner(), [], False),
    ],
)
def test_only_the_plain_local_runner_runs_in_process(runner, flags, expected):
    assert runs_in_process(beam.Pipeline(runner, PipelineOptions(flags))) is expected


def test_a_pipeline_gives_its_options_to_the_file_systems():
    pipeline = beam.Pipeline(FnApiRunner(), PipelineOptions(["--s3_region_name=eu-west-3"]))
    assert file_system_options().get_all_options()["s3_region_name"] == "eu-west-3"
    assert file_system_options() is pipeline.options

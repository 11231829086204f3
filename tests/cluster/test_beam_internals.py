"""The private names of Beam's that only a job server can try."""

import time

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions

from transforms.beam_internals import running_metrics


def test_metrics_change_while_a_step_spends_time_on_one_element(prism, tmp_path):
    enough = tmp_path / "enough"

    def linger(_):
        while not enough.exists():
            time.sleep(0.05)

    pipeline = beam.Pipeline(options=PipelineOptions(prism.flags))
    pipeline | beam.Impulse() | beam.Map(linger)
    job, seen, deadline = pipeline.run(), set(), time.monotonic() + 120
    while len(seen) < 10 and time.monotonic() < deadline:
        seen.add(running_metrics(job))
        time.sleep(0.1)
    enough.touch()
    job.wait_until_finish()
    assert len(seen) == 10

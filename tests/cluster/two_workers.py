"""`--runner tests.cluster.two_workers.PortableRunner` makes Prism start two workers.

Prism starts one worker for each environment of a pipeline, so this gives the pipeline a second, equal one.
Steps change from one to the other at each shuffle and side input. All bundles of one step still run in
the same process.
"""

from graphlib import TopologicalSorter

from apache_beam.portability import common_urns
from apache_beam.runners.portability import portable_runner


class PortableRunner(portable_runner.PortableRunner):
    def run_portable_pipeline(self, pipeline, options):
        _alternate_environments(pipeline.components)
        return super().run_portable_pipeline(pipeline, options)


def _alternate_environments(components):
    steps = components.transforms.values()
    makers = {
        made: step
        for step in steps
        for made in step.outputs.values()
        if not step.subtransforms and made not in step.inputs.values()
    }
    crossings_before = {}

    def crossings_at(step):
        has_side_input = step.spec.urn == common_urns.primitives.PAR_DO.urn and len(step.inputs) > 1
        return max(map(crossings_before.get, step.inputs.values()), default=0) + has_side_input

    for made in TopologicalSorter(
        {made: step.inputs.values() for made, step in makers.items()}
    ).static_order():
        is_shuffle = makers[made].spec.urn == common_urns.primitives.GROUP_BY_KEY.urn
        crossings_before[made] = crossings_at(makers[made]) + is_shuffle
    for step in steps:
        if (first := step.environment_id) and crossings_at(step) % 2:
            step.environment_id = f"{first}-second"
            components.environments[step.environment_id].CopyFrom(components.environments[first])

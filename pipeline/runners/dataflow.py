"""What a job needs on Dataflow: checked options, worker defaults, and our code on the workers."""

from collections.abc import Iterable
from pathlib import Path

from apache_beam.options.pipeline_options import (
    DebugOptions,
    GoogleCloudOptions,
    PipelineOptions,
    SetupOptions,
    StandardOptions,
    TestOptions,
    WorkerOptions,
)

from pipeline.runners.worker_wheel import build_wheel
from supergram.files.systems import is_remote
from supergram.files.temporary import folder_until_exit
from supergram.model.errors import UsageError

_MACHINE, _CORES = "n2-standard-4", 4  # With 4 GB a core.
_NEED_THE_NETWORK = ("update", "requirements_file", "setup_file", "prebuild_sdk_container_engine")


def short_name(runner: str | None) -> str:
    return (runner or "direct").lower().rpartition(".")[2].removesuffix("runner")


def is_dataflow(options: PipelineOptions) -> bool:
    return short_name(options.view_as(StandardOptions).runner) == "dataflow"


def is_dry_run(options: PipelineOptions) -> bool:
    return bool(options.view_as(TestOptions).dry_run)


def prepare_for_dataflow(options: PipelineOptions) -> None:
    """Call before the pipeline is made: Beam's own checks would fill some gaps by creating a bucket."""
    if not is_dataflow(options):
        if is_dry_run(options):
            raise UsageError("--dry_run is for --runner DataflowRunner.")
        return
    _check_options(options)
    _check_installed()
    if is_dry_run(options):
        options.view_as(GoogleCloudOptions).no_auth = True
        options.view_as(DebugOptions).add_experiment("disable_logging_submission_environment")
    _size_workers(options)
    _stage_package(options)


def check_paths(options: PipelineOptions, paths: Iterable[str]) -> None:
    if is_dataflow(options) and (local := [path for path in paths if not is_remote(path)]):
        raise UsageError(f"{local[0]}: Dataflow's workers cannot reach a local path. Use one in gs://.")


def check_model(options: PipelineOptions, model: str | None) -> None:
    """The staged wheel leaves the model's libraries out, since they are gigabytes for each new worker."""
    if not model or not is_dataflow(options):
        return
    worker = options.view_as(WorkerOptions)
    if not (worker.sdk_container_image or worker.worker_harness_container_image):
        raise UsageError("On Dataflow, --model needs --sdk_container_image: an image with the model extra.")


def _check_options(options: PipelineOptions) -> None:
    cloud = options.view_as(GoogleCloudOptions)
    if missing := [
        f"--{name}" for name in ("project", "region", "temp_location") if not getattr(cloud, name)
    ]:
        raise UsageError(f"Dataflow needs {', '.join(missing)}.")
    if not cloud.temp_location.startswith("gs://") or "/" not in cloud.temp_location.removeprefix("gs://"):
        raise UsageError(f"--temp_location {cloud.temp_location}: Dataflow needs gs://BUCKET/FOLDER.")
    if cloud.template_location:
        raise UsageError("--template_location is not supported: inputs are listed when the job is built.")
    if is_dry_run(options):
        given = options.get_all_options()
        if online := [name for name in _NEED_THE_NETWORK if given.get(name)]:
            raise UsageError(f"--{online[0]} needs the network, which --dry_run never uses.")
        if is_remote(given["sdk_location"] or ""):
            raise UsageError("A remote --sdk_location needs the network, which --dry_run never uses.")


def _check_installed() -> None:
    try:
        import apache_beam.runners.dataflow.internal.apiclient  # noqa: F401
    except ImportError as error:
        raise UsageError("Dataflow needs the gcp extra: pip install '.[gcp]' in a checkout.") from error


def _size_workers(options: PipelineOptions) -> None:
    """One process with a thread a core: the kernels release the GIL, and threads share the large tables.

    Reading documents holds the GIL, so a machine of the user's choice keeps Dataflow's process per core.
    """
    worker, debug = options.view_as(WorkerOptions), options.view_as(DebugOptions)
    services = options.view_as(GoogleCloudOptions).dataflow_service_options or []
    if worker.machine_type or "enable_prime" in services or debug.lookup_experiment("enable_prime"):
        return
    worker.machine_type = _MACHINE
    debug.add_experiment("no_use_multiple_sdk_containers")
    debug.number_of_worker_harness_threads = debug.number_of_worker_harness_threads or _CORES


def _stage_package(options: PipelineOptions) -> None:
    setup, worker = options.view_as(SetupOptions), options.view_as(WorkerOptions)
    if setup.save_main_session is None:
        setup.save_main_session = False  # No step refers to __main__.
    image = worker.sdk_container_image or worker.worker_harness_container_image
    theirs = setup.extra_packages or []
    if not image and not any(Path(package).name.startswith("supergram-") for package in theirs):
        # Workers install in this order, and the user's packages may need ours.
        setup.extra_packages = [str(build_wheel(Path(folder_until_exit()))), *theirs]

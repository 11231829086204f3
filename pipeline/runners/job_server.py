"""Waiting for a job that a job server runs, and saying plainly why it failed."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import cast

import grpc
from apache_beam.runners.portability.portable_runner import PipelineResult

from supergram.model.errors import SupergramError, UsageError
from transforms.beam_internals import running_metrics

PATIENCE = 300.0  # seconds
_LOOKS = 10
_STAYS = "The last result stays."
_LOST_WORKER = f"A worker died, perhaps for want of memory, and the runner did not replace it. {_STAYS}"
_OUR_ERROR = re.compile(r"^supergram\.model\.errors\.(\w+): (.*?)(?: \[while running .*)?$", re.MULTILINE)


@contextmanager
def cancelling_if_stalled(job: object) -> Iterator[None]:
    """Prism may wait for ever for a worker that died between two bundles.

    The time that steps have spent is among its metrics, so they change as long as any worker works.
    A server that gives no metrics of a running job is left to itself.
    """
    ended, stalled = threading.Event(), threading.Event()

    def watch() -> None:
        last, unchanged = None, 0
        with suppress(grpc.RpcError):
            while unchanged < _LOOKS:
                if ended.wait(PATIENCE / _LOOKS):
                    return
                metrics = running_metrics(job)
                last, unchanged = metrics, unchanged + 1 if metrics and metrics == last else 0
            stalled.set()
            cast("PipelineResult", job).cancel()

    if isinstance(job, PipelineResult):
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except RuntimeError:
        if not stalled.is_set():
            raise
    finally:
        ended.set()
    if stalled.is_set():
        raise SupergramError(
            f"No work was done for {PATIENCE:g} seconds, so the job was cancelled. {_LOST_WORKER}"
        )


def explained(error: Exception) -> SupergramError | None:
    """What a worker raises comes back as mere text."""
    if isinstance(error, grpc.FutureTimeoutError) or (
        isinstance(error, grpc.RpcError) and error.code() == grpc.StatusCode.UNAVAILABLE
    ):
        return SupergramError(f"The job server does not answer. Check --job_endpoint. {_STAYS}")
    if not isinstance(error, RuntimeError) or " failed in state " not in (text := str(error)):
        return None
    if ours := _OUR_ERROR.search(text):
        return (UsageError if ours[1] == "UsageError" else SupergramError)(ours[2])
    if "SDK worker disconnected" in text or "send on closed channel" in text:
        return SupergramError(_LOST_WORKER)
    return None

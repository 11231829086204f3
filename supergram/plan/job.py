"""What the steps of the plan need to know of a run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from supergram.files.systems import Files, local_files
from supergram.methods import method_for
from supergram.methods.method import Method
from supergram.model.settings import Settings
from supergram.plan import progress
from supergram.plan.scratch import Scratch
from supergram.plan.scratch_folder import ScratchFolder, SummedFile


@dataclass(frozen=True)
class Job:
    """With `kept_segments`, those go there and are listed in a table, for an update to use again."""

    settings: Settings
    scratch: Scratch
    files_for: Callable[[str], Files] = local_files
    kept_segments: ScratchFolder | None = None
    catalog_shards: int = 1
    shares_the_gil: bool = False  # whether several workers are threads of one process
    earlier_totals: tuple[tuple[str, SummedFile], ...] = ()  # in an update, each after its language
    reports_passes: bool = True
    needs_a_reference: bool = True  # A stream cannot stop for one, so there it is a warning.
    kind: type[Method] | None = None  # in place of the method that the settings name

    @cached_property
    def method(self) -> Method:
        return self.kind(self.settings) if self.kind else method_for(self.settings)

    def report(self, step: str, amount: int) -> None:
        if self.reports_passes or step in (progress.READ, progress.TOKENIZE):
            progress.report(step, amount)

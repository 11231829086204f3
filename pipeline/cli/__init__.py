"""The `supergram` command. Nothing heavy is imported until a command needs it."""

import argparse
import errno
import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from pipeline.cli.process import tune_process
from pipeline.cli.terminal import printable
from supergram import __version__
from supergram.model.errors import SupergramError, UsageError

_COMMANDS = ("extract", "update", "watch", "show", "report", "export", "check", "evaluate", "train")
_FULL_DISK = "No space left on device. The last result stays. Make room under OUT and --temp_location."
_FAILED, _WRONG_CALL, _INTERRUPTED = 1, 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    logging.getLogger().addHandler(logging.NullHandler())  # Beam's errors come back as exceptions.
    try:
        options = _parse(list(sys.argv[1:] if arguments is None else arguments))
        _set_up_logging(quiet=getattr(options, "quiet", False))
        return options.run(options) or 0
    except UsageError as error:
        return _fail(str(error), _WRONG_CALL)
    except SupergramError as error:
        return _fail(str(error), _FAILED)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except MemoryError:
        return _fail("Out of memory. Use fewer --workers, or a lower --max-candidates.", _FAILED)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _fail(_FULL_DISK, _FAILED)
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error), _FAILED)
    except KeyboardInterrupt:
        return _fail("Interrupted.", _INTERRUPTED)
    return 0


def run() -> NoReturn:
    tune_process()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that temporary files are removed.
    status = main()
    if "torch" not in sys.modules:  # Its extensions would report pages of leaks.
        gc.freeze()  # Or the interpreter would collect once more on its way out.
    sys.exit(status)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="supergram", description="Find the terminology of legislation and other specialist text."
    )
    parser.add_argument("--version", action="version", version=f"supergram {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        command = import_module(
            f"pipeline.cli.commands.{name}"
        )  # Only now, since NumPy must follow `tune_process`.
        own = commands.add_parser(name, help=command.__doc__, description=command.__doc__, allow_abbrev=False)
        own.set_defaults(run=command.run)
        command.add_arguments(own)
    if not arguments or arguments[0] not in commands.choices:
        return parser.parse_args(arguments)
    own, rest = commands.choices[arguments[0]], arguments[1:]
    beam_flags: list[str] = []
    if own.get_default("beam_flags") is not None and own.parse_known_args(rest)[1]:
        from pipeline.runners.beam_options import split_off_beam_flags

        beam_flags, rest = split_off_beam_flags(rest, own)
    return own.parse_intermixed_args(rest, argparse.Namespace(beam_flags=beam_flags))


def _set_up_logging(*, quiet: bool) -> None:
    """Our own notes reach the user. Beam's do not."""
    logging.captureWarnings(capture=True)
    log = logging.getLogger("supergram")
    log.handlers = [_Notes()]
    log.setLevel(logging.WARNING if quiet else logging.INFO)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, since the progress bar stands in for stderr while it runs.
        print(printable(record.getMessage()), file=sys.stderr)


def _fail(message: str, status: int) -> int:
    print(f"supergram: {printable(message)}", file=sys.stderr)
    return status

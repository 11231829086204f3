"""The methods by name. This file stays light, since checking an option must not load numba."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from supergram.methods.method import Method
    from supergram.settings import Settings

DEFAULT_METHOD = "cps2"
METHODS = {"cps2": "cps2.Cps2"}


def method_for(settings: "Settings") -> "Method":
    module, name = METHODS[settings.method].split(".")
    method: Method = getattr(import_module(f"supergram.methods.{module}"), name)(settings)
    return method

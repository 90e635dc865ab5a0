"""What pytest finds out about itself again and again, and here finds out once."""

from __future__ import annotations

import sys
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import _pytest.fixtures
import _pytest.python


def package_of(definition: object) -> str:
    return str(getattr(definition, "__module__", "")).partition(".")[0]


def remember_pytests_answers() -> None:
    """For each test, pytest reads the signatures of its own functions and finds a package again."""
    read_names, names = _pytest.fixtures.getfuncargnames, {}  # type: ignore[attr-defined]

    def argument_names(function: Any, **options: Any) -> tuple[str, ...]:
        is_own = type(function) is FunctionType and package_of(function) == "_pytest"
        if not is_own or vars(function):
            return read_names(function, **options)
        if function.__code__ not in names:
            names[function.__code__] = read_names(function, **options)
        return names[function.__code__]

    vars(_pytest.fixtures)["getfuncargnames"] = argument_names
    if hasattr(_pytest.python, "importtestmodule"):
        vars(_pytest.python)["importtestmodule"] = cache(_pytest.python.importtestmodule)


def remember_pytests_fixtures() -> None:
    """After a conftest has been loaded, pytest searches all of its own modules for fixtures."""
    marker_of = _pytest.fixtures.getfixturemarker
    found = {
        module: (len(vars(module)), sorted(k for k, v in vars(module).items() if marker_of(v)))
        for name, module in list(sys.modules.items())
        if name.startswith("_pytest.") and type(module) is ModuleType
    }

    def names_to_search(holder: object) -> list[str]:
        if type(holder) is ModuleType and holder in found and found[holder][0] == len(vars(holder)):
            return found[holder][1]
        return dir(holder)

    vars(_pytest.fixtures)["dir"] = names_to_search

"""The one way in which this package compiles a function."""

import inspect
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba import extending
from numba.core import event, types

from cliquekit.runtime.files import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])
# numba's own hints count the typing context as a parameter of each intrinsic.
intrinsic: Callable[[Any], Any] = extending.intrinsic
_NARROW = {types.boolean, *types.integer_domain} - {types.uint64}


def is_quiet() -> bool:
    """Whether CLIQUEKIT_QUIET=1 has turned off progress bars and notices."""
    return os.environ.get("CLIQUEKIT_QUIET") == "1"


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and cache on disk. A kernel must not be recursive."""
    return _compile(function, _nrt=True)


def lean_kernel(function: Function) -> Function:
    """A kernel that cannot allocate, and in return counts no references to arrays, which is slow."""
    return _compile(function, _nrt=False)


def inner_kernel(function: Function) -> Function:
    """A lean kernel that only kernels call."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """An inner kernel that is copied into its callers."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


def spliced(function: Function) -> Function:
    """A few lines that become part of each caller before it is typed, and are never compiled alone."""
    return _compile(function, inline="always")


def _compile(function: Function, **options: Any) -> Function:
    # Left unset, forceinline would pass from a caller to all that it calls.
    options = {"no_cfunc_wrapper": True, "forceinline": False, **options}
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    _widen_arguments(compiled)
    # numba alone would miss an edit to a callee in another file, so each state of the code has a folder.
    users_folder = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    base = Path(users_folder or platformdirs.user_cache_dir("cliquekit"), "kernels")
    numba.config.CACHE_DIR = str(base / fingerprint(Path(inspect.getfile(function))))  # type: ignore[attr-defined]
    with suppress(RuntimeError):  # No folder is writable: compile in each process instead.
        compiled.enable_caching()
    numba.config.CACHE_DIR = users_folder  # type: ignore[attr-defined]
    return cast(Function, compiled)


def _widen_arguments(compiled: Any) -> None:
    """Pass `int` parameters as int64. numba would compile anew for each width, and for each literal value."""
    template_for = compiled.get_call_template
    hints = [parameter.annotation for parameter in inspect.signature(compiled.py_func).parameters.values()]

    def widened(kinds: Any, keywords: Any) -> Any:
        pairs = zip(hints, map(types.unliteral, kinds), strict=False)
        return template_for(
            [types.int64 if hint is int and kind in _NARROW else kind for hint, kind in pairs], keywords
        )

    compiled.get_call_template = widened


class _CompileNotice(event.Listener):
    """Says once why a first call is slow."""

    said = False

    def on_start(self, started: event.Event) -> None:
        ours = str(started.data["dispatcher"].py_func.__module__).startswith("cliquekit.")
        if ours and not self.said and not is_quiet():
            self.said = True
            print("cliquekit: compiling for this machine; later runs reuse the result.", file=sys.stderr)

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())

"""The one way in which this package compiles a function."""

import inspect
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba import extending
from numba.core import caching, codegen, compiler, event, types

from cliquekit.runtime.files import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])
ARRAY = object()  # in an `operation`: an array of any type, which it gets as a pointer to its data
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


def summing_kernel(function: Function) -> Function:
    """A lean kernel that may add up floats in any order, and so several at once."""
    return _compile(function, _nrt=False, fastmath={"reassoc"})


def inner_kernel(function: Function) -> Function:
    """A lean kernel that only kernels call."""
    return _compile(function, _nrt=False, **_INNER)


def allocating_inner_kernel(function: Function) -> Function:
    """A kernel that only kernels call, and that may allocate."""
    return _compile(function, _nrt=True, **_INNER)


def inlined(function: Function) -> Function:
    """An inner kernel that is copied into its callers."""
    return _compile(function, _nrt=False, forceinline=True, **_INNER)


def spliced(function: Function) -> Function:
    """A few lines that become part of each caller before it is typed, and are never compiled alone."""
    return _compile(function, inline="always")


def operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Let kernels call a function that takes an LLVM builder and values, and emits a few instructions."""

    def wrap(emit: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data if wanted is ARRAY else value
                for wanted, kind, value in zip(parameters, signature.args, args, strict=True)
            ]
            return emit(builder, *values) or context.get_dummy_value()

        @wraps(emit)
        def declare(context: Any, *given: Any) -> Any:
            pairs = zip(parameters, given, strict=True)
            return result(*(kind if wanted is ARRAY else wanted for wanted, kind in pairs)), lower

        return extending.intrinsic(declare)

    return wrap


class _Unfinished(codegen.JITCodeLibrary):
    """Code that is only linked into its callers, so that it is optimised and assembled once, with them."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _InnerCompiler(compiler.Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Unfinished(target.codegen(), "inner"), *rest)
        self.state.flags = self.state.flags.copy()
        self.state.flags.no_compile = True


class _ForgivingCache(caching.FunctionCache):
    """A cache file that is damaged, or cannot be written, costs a compilation and no more."""

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()

    def save_overload(self, *entry: Any) -> None:
        with suppress(Exception):
            super().save_overload(*entry)


_INNER: dict[str, Any] = {"no_cpython_wrapper": True, "pipeline_class": _InnerCompiler}


def _compile(function: Function, **options: Any) -> Function:
    # Left unset, forceinline would pass from a caller to all that it calls.
    options = {"no_cfunc_wrapper": True, "forceinline": False, **options}
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    _widen_arguments(compiled)
    if "pipeline_class" in options:
        compiled.add_overload = partial(_offer_to_callers, compiled)
    else:
        _cache_on_disk(compiled)
    return cast(Function, compiled)


def _offer_to_callers(compiled: Any, result: Any) -> None:
    """Callers look a function up by its entry point. Unfinished code has none, so its description serves."""
    result.target_context.insert_user_function(result.fndesc, result.fndesc, [result.library])
    compiled.overloads[tuple(result.signature.args)] = result._replace(entry_point=result.fndesc)


def _cache_on_disk(compiled: Any) -> None:
    """numba alone would miss an edit to a callee in another file, so each state of the code has a folder."""
    config: Any = numba.config
    users_folder, state = config.CACHE_DIR, fingerprint(Path(inspect.getfile(compiled.py_func)))
    config.CACHE_DIR = str(Path(users_folder or platformdirs.user_cache_dir("cliquekit"), "kernels", state))
    with suppress(RuntimeError):  # No folder is writable: compile in each process instead.
        compiled._cache = _ForgivingCache(compiled.py_func)
    config.CACHE_DIR = users_folder


def _widen_arguments(compiled: Any) -> None:
    """Pass `int` parameters as int64. numba would compile anew for each width, and for each literal value."""
    template_for = compiled.get_call_template
    hints = [parameter.annotation for parameter in inspect.signature(compiled.py_func).parameters.values()]

    def widened(kinds: Any, keywords: Any) -> Any:
        pairs = zip(hints, map(types.unliteral, kinds), strict=False)
        wide = [types.int64 if hint is int and kind in _NARROW else kind for hint, kind in pairs]
        return template_for(wide, keywords)

    compiled.get_call_template = widened


def seconds_without_compiling(call: Callable[..., Any], *arguments: Any) -> float:
    """The time that a call takes, less any that goes to compiling or loading kernels."""
    compiling: list[float] = []
    start = time.perf_counter()
    with event.install_timer("numba:compiler_lock", compiling.append):
        call(*arguments)
    return time.perf_counter() - start - sum(compiling)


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

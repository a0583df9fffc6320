"""How this package compiles a function with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
}


def compiled(function: Function) -> Function:
    """A function that Python may call. It releases the GIL, and is kept on disk if possible."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # a read-only install, with no writable home either
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def inner(function: Function) -> Function:
    """A function for compiled callers that allocates nothing, so it need not count references."""
    return cast(Function, register_jitable(_nrt=False, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Like `inner`, for a step so small that a call would cost more than its work."""
    return cast(Function, register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function))


def inner_sums(function: Function) -> Function:
    """Like `inner`, and sums may be reordered so that they vectorise.

    Only for contiguous loops: table look-ups turn into gathers, which measured 2.5 times slower.
    """
    options = _OPTIONS | {"fastmath": {"contract", "reassoc"}}
    return cast(Function, register_jitable(_nrt=False, **options)(function))

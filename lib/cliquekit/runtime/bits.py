"""Sets of up to 64 vertices as uint64 words, for use in kernels.

numba makes a float of a uint64 mixed with an int64, so a word meets only words and these helpers.
"""

from typing import Any

import numpy as np
from numba import types

from cliquekit.runtime.jit import inlined, intrinsic

Word = Any  # a uint64
signed: Any = np.int64  # for a word or a narrow field that is to be used as an ordinary int
EMPTY, ONE = np.uint64(0), np.uint64(1)


@intrinsic
def popcount(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(context: Any, word: Any) -> Any:
    """The position of the lowest set bit; 64 if there is none."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), emit


@intrinsic
def bit_length(context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sub(
            args[0].type(64), builder.ctlz(args[0], context.get_constant(types.boolean, False))
        )

    return types.int64(types.uint64), emit


@intrinsic
def choose(context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """One of two words, marked as unpredictable so that LLVM does not turn the choice into a jump."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        choice = builder.select(*args)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.uint64(types.boolean, types.uint64, types.uint64), emit


@inlined
def bit(position: int) -> Word:
    """The bit of `position` within its word."""
    return ONE << np.uint64(position & 63)


@inlined
def first_bits(count: int) -> Word:
    """The lowest `count` bits; all 64 if `count` is more."""
    return ~EMPTY if count >= 64 else bit(count) - ONE


@inlined
def without_lowest(word: Word) -> Word:
    """The word with its lowest set bit cleared."""
    return word & (word - ONE)

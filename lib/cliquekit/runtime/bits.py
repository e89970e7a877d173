"""Sets of up to 64 vertices as uint64 words, for use in kernels.

numba makes a float of a uint64 mixed with an int64, so a word meets only words and these helpers.
"""

from typing import Any

import numpy as np
from numba.core import cgutils, types

from cliquekit.runtime.jit import inlined, operation

Word = Any  # a uint64
signed: Any = np.int64  # for a word or a narrow field that is to be used as an ordinary int
EMPTY, ONE = np.uint64(0), np.uint64(1)


@operation(types.int64, types.uint64)
def popcount(builder: Any, word: Any) -> Any:
    """The number of set bits."""
    return builder.ctpop(word)


@operation(types.int64, types.uint64)
def lowest_bit(builder: Any, word: Any) -> Any:
    """The position of the lowest set bit; 64 if there is none."""
    return builder.cttz(word, cgutils.false_bit)


@operation(types.int64, types.uint64)
def bit_length(builder: Any, word: Any) -> Any:
    """One more than the position of the highest set bit; 0 if there is none."""
    return builder.sub(word.type(64), builder.ctlz(word, cgutils.false_bit))


@operation(types.uint64, types.boolean, types.uint64, types.uint64)
def choose(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """One of two words, marked as unpredictable so that LLVM does not turn the choice into a jump."""
    choice = builder.select(condition, if_true, if_false)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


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


@inlined
def size_of(words: np.ndarray) -> int:
    """The number of vertices in a set of several words."""
    size = 0
    for word in range(len(words)):
        size += popcount(words[word])
    return size

"""Polynomials with long coefficients: `p[k]` is that of x^k, in 64-bit limbs, lowest first."""

import itertools
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from cliquekit.runtime.bits import EMPTY, Word, bit_length
from cliquekit.runtime.jit import allocating_inner_kernel, inlined, inner_kernel, operation

Terms = np.ndarray  # a polynomial: (powers, limbs)


@operation(types.UniTuple(types.uint64, 2), *[types.uint64] * 4)
def _multiply_add(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The low and high words of a * b + c + d, which cannot overflow two."""
    a, b, c, d = (builder.zext(word, ir.IntType(128)) for word in (a, b, c, d))
    total = builder.add(builder.add(builder.mul(a, b), c), d)
    halves = total, builder.lshr(total, total.type(64))
    return cgutils.pack_array(builder, [builder.trunc(half, ir.IntType(64)) for half in halves])


@inlined
def add_word(total: Terms, power: int, limb: int, word: Word) -> None:
    """Add a word at one limb of one coefficient, and carry."""
    while limb < total.shape[1]:
        result = total[np.uint64(power), np.uint64(limb)] + word
        total[np.uint64(power), np.uint64(limb)] = result
        if result >= word:
            break
        word = np.uint64(1)
        limb += 1


@inner_kernel
def add_scaled(total: Terms, shift: int, factor: Word, terms: Terms) -> None:
    """total += factor x^shift terms, dropping the powers that `total` has no room for."""
    width = min(terms.shape[1], total.shape[1])
    for power in range(min(len(terms), len(total) - shift)):
        cell, carry = total[shift + power], EMPTY
        for limb in range(width):
            cell[limb], carry = _multiply_add(factor, terms[power, limb], cell[limb], carry)
        add_word(total, shift + power, width, carry)


@inner_kernel
def _bits(terms: Terms) -> int:
    """The length in bits of the largest coefficient."""
    for limb in range(terms.shape[1] - 1, -1, -1):
        union = EMPTY
        for power in range(len(terms)):
            union |= terms[power, limb]
        if union:
            return 64 * limb + bit_length(union)
    return 0


@allocating_inner_kernel
def zeros(length: int, limbs: int) -> Terms:
    """The polynomial 0, with room for `length` coefficients."""
    return np.zeros((length, limbs), np.uint64)


@allocating_inner_kernel
def product(a: Terms, b: Terms, limit: int) -> Terms:
    """a b, up to the power `limit`."""
    bits = _bits(a) + _bits(b) + bit_length(min(len(a), len(b)) - 1)
    total = zeros(min(len(a) + len(b) - 1, limit + 1), bits // 64 + 1)
    for power in range(len(total)):
        for i in range(a.shape[1]):
            for j in range(b.shape[1]):
                low = middle = high = EMPTY  # The sum stays in registers until it is complete.
                for own in range(max(0, power - len(b) + 1), min(len(a), power + 1)):
                    low, carry = _multiply_add(a[np.uint64(own), i], b[np.uint64(power - own), j], low, 0)
                    middle += carry
                    high += np.uint64(middle < carry)
                for limb, word in enumerate((low, middle, high)):
                    add_word(total, power, i + j + limb, word)
    return total


@allocating_inner_kernel
def plus(a: Terms, b: Terms) -> Terms:
    """The sum of two polynomials, with as many limbs as it needs."""
    total = zeros(max(len(a), len(b)), max(_bits(a), _bits(b)) // 64 + 1)
    for terms in (a, b):
        add_scaled(total, 0, np.uint64(1), terms)
    return total


def to_ints(numbers: np.ndarray) -> np.ndarray:
    """An array whose last axis is limbs, as Python ints without that axis."""
    ints, long = numbers[..., 0].astype(object), np.zeros(numbers.shape[:-1], bool)
    for limb in range(1, numbers.shape[-1]):
        long |= numbers[..., limb] != 0
    as_bytes = numbers[long].astype("<u8").view(f"V{8 * numbers.shape[-1]}").ravel().tolist()
    converted: Any = map(int.from_bytes, as_bytes, itertools.repeat("little"))  # type: ignore[arg-type]
    ints[long] = np.fromiter(converted, np.dtype(object), len(as_bytes))
    return ints

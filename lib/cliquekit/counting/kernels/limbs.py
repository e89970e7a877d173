"""Polynomials with long coefficients: `p[k]` is that of x^k, in 64-bit limbs, lowest first."""

import itertools
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from cliquekit.runtime.bits import EMPTY, Word, bit_length
from cliquekit.runtime.jit import allocating_inner_kernel, inlined, inner_kernel, intrinsic


@intrinsic
def _multiply_add(context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The low and high words of a * b + c + d, which cannot overflow two."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b, c, d = (builder.zext(word, ir.IntType(128)) for word in args)
        low = builder.add(builder.add(builder.mul(a, b), c), d)
        halves = [builder.trunc(half, args[0].type) for half in (low, builder.lshr(low, low.type(64)))]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(types.uint64, 2)(*[types.uint64] * 4), emit


@inlined
def add_word(total: np.ndarray, power: int, limb: int, word: Word) -> None:
    """Add a word at one limb of one coefficient, and carry."""
    while limb < total.shape[1]:
        result = total[np.uint64(power), np.uint64(limb)] + word
        total[np.uint64(power), np.uint64(limb)] = result
        if result >= word:
            break
        word = np.uint64(1)
        limb += 1


@inner_kernel
def add_scaled(total: np.ndarray, shift: int, limb: int, factor: Word, terms: np.ndarray) -> None:
    """total += factor 2^(64 limb) x^shift terms, dropping the powers that `total` has no room for."""
    width = min(terms.shape[1], total.shape[1] - limb)
    for power in range(min(len(terms), len(total) - shift)):
        carry = EMPTY
        for i in range(width):
            low, carry = _multiply_add(factor, terms[power, i], total[shift + power, limb + i], carry)
            total[shift + power, limb + i] = low
        add_word(total, shift + power, limb + width, carry)


@inner_kernel
def _bits(terms: np.ndarray) -> int:
    """The length in bits of the largest coefficient."""
    for limb in range(terms.shape[1] - 1, -1, -1):
        union = EMPTY
        for power in range(len(terms)):
            union |= terms[power, limb]
        if union:
            return 64 * limb + bit_length(union)
    return 0


@allocating_inner_kernel
def zeros(length: int, limbs: int) -> np.ndarray:
    """The polynomial 0, with room for `length` coefficients."""
    return np.zeros((length, limbs), np.uint64)


@allocating_inner_kernel
def product(a: np.ndarray, b: np.ndarray, limit: int) -> np.ndarray:
    """a b, up to the power `limit`."""
    bits = _bits(a) + _bits(b) + bit_length(min(len(a), len(b)) - 1)
    total = zeros(min(len(a) + len(b) - 1, limit + 1), bits // 64 + 1)
    for power in range(len(a)):
        for limb in range(a.shape[1]):
            if a[power, limb]:
                add_scaled(total, power, limb, a[power, limb], b)
    return total


@allocating_inner_kernel
def plus(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The sum of two polynomials, with as many limbs as it needs."""
    total = zeros(max(len(a), len(b)), max(_bits(a), _bits(b)) // 64 + 1)
    for terms in (a, b):
        add_scaled(total, 0, 0, np.uint64(1), terms)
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

"""Vector operations for the kernels, in LLVM's portable form: each processor gets its widest instructions.

A *tile* is 64 words of an array, the adjacency of 64 vertices. `Degrees` holds a byte for each of them.
A `Block` holds eight coefficients of a polynomial. Nothing here checks bounds.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from cliquekit.runtime.jit import ARRAY, operation

BLOCK, CORNER = 8, 16
_BIT, _BYTE, _INDEX, _WORD = (ir.IntType(width) for width in (1, 8, 32, 64))


class Vector(types.Type):
    def __init__(self, lanes: int, width: int) -> None:
        self.lanes, self.width = lanes, width
        super().__init__(f"Vector({lanes} x {width})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.width), vector.lanes))


Degrees, Block = Vector(64, 8), Vector(BLOCK, 64)
Lanes = Any  # a Block, in a type hint


def _address(builder: Any, array: Any, start: Any, lanes: int) -> Any:
    return builder.bitcast(builder.gep(array, [start]), ir.VectorType(array.type.pointee, lanes).as_pointer())


def _load(builder: Any, array: Any, start: Any, lanes: int) -> Any:
    return builder.load(_address(builder, array, start, lanes), align=1)


def _store(builder: Any, array: Any, start: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, array, start, vector.type.count), align=1)


def _constants(kind: Any, values: Any) -> Any:
    values = list(values)
    return ir.Constant(ir.VectorType(kind, len(values)), values)


def _repeat(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, _INDEX(0))
    return builder.shuffle_vector(first, first, _constants(_INDEX, [0] * lanes))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _only(builder: Any, degrees: Any, members: Any, otherwise: int) -> Any:
    chosen = builder.bitcast(members, ir.VectorType(_BIT, 64))
    return builder.select(chosen, degrees, _constants(_BYTE, [otherwise] * 64))


@operation(types.void, ARRAY, types.int64)
def prefetch(builder: Any, array: Any, position: Any) -> None:
    """Start to bring an element into the cache."""
    address = builder.bitcast(builder.gep(array, [position]), _BYTE.as_pointer())
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INDEX(0), _INDEX(3), _INDEX(1))


@operation(Degrees, ARRAY, types.uint64)
def degrees_within(builder: Any, tile: Any, members: Any) -> Any:
    """How many neighbours each vertex of a tile has among `members`."""
    inside = builder.and_(_load(builder, tile, _WORD(0), 64), _repeat(builder, members, 64))
    return builder.trunc(_call(builder, "llvm.ctpop.v64i64", inside.type, inside), ir.VectorType(_BYTE, 64))


@operation(types.uint64, Degrees, types.uint8)
def below(builder: Any, degrees: Any, bound: Any) -> Any:
    """The set of vertices whose degree is less than `bound`."""
    return builder.bitcast(builder.icmp_unsigned("<", degrees, _repeat(builder, bound, 64)), _WORD)


@operation(types.int64, Degrees, types.uint64)
def least_degree(builder: Any, degrees: Any, members: Any) -> Any:
    least = _call(builder, "llvm.vector.reduce.umin.v64i8", _BYTE, _only(builder, degrees, members, 64))
    return builder.zext(least, _WORD)


@operation(types.int64, Degrees, types.uint64)
def degree_sum(builder: Any, degrees: Any, members: Any) -> Any:
    widened = builder.zext(_only(builder, degrees, members, 0), ir.VectorType(_INDEX, 64))
    return builder.zext(_call(builder, "llvm.vector.reduce.add.v64i32", _INDEX, widened), _WORD)


@operation(types.uint64, ARRAY, types.int64)
def take_flags(builder: Any, flags: Any, start: Any) -> Any:
    """Pack 64 bytes into the bits of a word, and clear them."""
    values = _load(builder, flags, start, 64)
    _store(builder, flags, start, values.type(None))
    return builder.bitcast(builder.icmp_unsigned("!=", values, values.type(None)), _WORD)


@operation(types.uint64, ARRAY, ARRAY, types.int64, types.int64)
def found_among(builder: Any, sought: Any, values: Any, start: Any, end: Any) -> Any:
    """Which of the first CORNER of `sought` equal one of the first BLOCK of `values[start:end]`."""
    wanted, absent = _load(builder, sought, _WORD(0), CORNER), _constants(_INDEX, [-1] * BLOCK)
    left = _repeat(builder, builder.trunc(builder.sub(end, start), _INDEX), BLOCK)
    inside = builder.icmp_signed("<", _constants(_INDEX, range(BLOCK)), left)
    place = _address(builder, values, start, BLOCK)
    block = _call(builder, "llvm.masked.load.v8i32.p0", absent.type, place, _INDEX(4), inside, absent)
    spread = (builder.shuffle_vector(block, block, _constants(_INDEX, [i] * CORNER)) for i in range(BLOCK))
    equal = reduce(builder.or_, (builder.icmp_unsigned("==", wanted, each) for each in spread))
    return builder.zext(builder.bitcast(equal, ir.IntType(CORNER)), _WORD)


def _transposed(builder: Any, square: Any) -> Any:
    """Transpose a bit matrix, a word per row, by swapping ever smaller off-diagonal squares."""
    rows = range(square.type.count)
    for side in (side for side in (32, 16, 8, 4, 2, 1) if side in rows):
        left = sum(1 << column for column in range(64) if not column & side)
        stays = _constants(_WORD, (left << (row & side) for row in rows))
        partner = builder.shuffle_vector(square, square, _constants(_INDEX, (row ^ side for row in rows)))
        distance = _constants(_WORD, [side] * len(rows))
        lower_half = _constants(_BIT, (bool(row & side) for row in rows))
        moved = builder.select(lower_half, builder.lshr(partner, distance), builder.shl(partner, distance))
        square = builder.xor(moved, builder.and_(builder.xor(moved, square), stays))
    return square


@operation(types.void, ARRAY, types.int64, ARRAY, types.int64)
def merge_transpose(builder: Any, source: Any, source_start: Any, target: Any, target_start: Any) -> None:
    """OR the transpose of one tile into another."""
    transposed = _transposed(builder, _load(builder, source, source_start, 64))
    _store(builder, target, target_start, builder.or_(transposed, _load(builder, target, target_start, 64)))


@operation(types.void, ARRAY)
def mirror_corner(builder: Any, tile: Any) -> None:
    """Make the first CORNER rows and columns of a tile symmetric: all that most subproblems need."""
    corner = _load(builder, tile, _WORD(0), CORNER)
    _store(builder, tile, _WORD(0), builder.or_(corner, _transposed(builder, corner)))


@operation(Block, ARRAY, types.UniTuple(types.int64, 2), types.int64)
def read_block(builder: Any, pool: Any, span: Any, power: Any) -> Any:
    """Eight coefficients, from `power` up, of the polynomial at `span`; zero beyond either of its ends."""
    start, length = (builder.extract_value(span, field) for field in (0, 1))
    values = _load(builder, pool, builder.add(start, power), BLOCK)
    powers = builder.add(_repeat(builder, power, BLOCK), _constants(_WORD, range(BLOCK)))
    inside = builder.icmp_unsigned("<", powers, _repeat(builder, length, BLOCK))
    return builder.select(inside, values, values.type(None))


@operation(types.void, ARRAY, types.int64, Block)
def write_block(builder: Any, pool: Any, start: Any, block: Any) -> None:
    _store(builder, pool, start, block)


@operation(Block, Block, types.uint64, Block)
def add_multiple(builder: Any, total: Any, factor: Any, block: Any) -> Any:
    return builder.add(total, builder.mul(_repeat(builder, factor, BLOCK), block))


@operation(Block, Block, types.uint64, types.uint64)
def with_low_terms(builder: Any, block: Any, linear: Any, square: Any) -> Any:
    """Replace the coefficients of x and x^2."""
    return builder.insert_element(builder.insert_element(block, linear, _INDEX(1)), square, _INDEX(2))


@operation(Block, types.uint64)
def lowest_bits(builder: Any, word: Any) -> Any:
    """The eight lowest set bits of a word, one in each lane."""
    block = ir.VectorType(_WORD, BLOCK)(None)
    for lane in range(BLOCK):
        rest = builder.and_(word, builder.sub(word, _WORD(1)))
        block, word = builder.insert_element(block, builder.xor(word, rest), _INDEX(lane)), rest
    return block


@operation(types.uint64, Block, types.uint64)
def lanes_meeting(builder: Any, block: Any, word: Any) -> Any:
    """The set of lanes that share a bit with `word`."""
    common = builder.and_(block, _repeat(builder, word, BLOCK))
    return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", common, common.type(None)), _BYTE), _WORD)


@operation(Block, Block, types.uint64, Block)
def add_popcounts(builder: Any, total: Any, word: Any, masks: Any) -> Any:
    """Add to each lane the number of bits that `word` shares with that lane's mask."""
    common = builder.and_(masks, _repeat(builder, word, BLOCK))
    return builder.add(total, _call(builder, "llvm.ctpop.v8i64", common.type, common))

"""Short vectors as values in numba kernels.

Everything here is target-independent LLVM: the back end picks the instructions, be they SSE, AVX2,
AVX-512 or NEON. Lanes support `+ - * & | ^`; integers wrap, and floats are never reordered.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes = Any
"""For annotations: a value of `LanesType`, which exists in compiled code only."""


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        self.is_float = isinstance(dtype, types.Float)
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _define_operator(symbol: Any, on_integers: str, on_floats: str = "") -> None:
    type_callable(symbol)(lambda _: lambda a, b: a if isinstance(a, LanesType) and a == b else None)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = on_floats if signature.return_type.is_float else on_integers
        return getattr(builder, name)(*values)

    lower_builtin(symbol, LanesType, LanesType)(lower)


_define_operator(operator.add, "add", "fadd")
_define_operator(operator.sub, "sub", "fsub")
_define_operator(operator.mul, "mul", "fmul")
_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    """Make a function for kernels out of `define`, which maps types to (signature, lowering)."""
    return intrinsic(prefer_literal=True)(define)  # type: ignore[no-any-return]


def _llvm(builder: Any, name: str, result: Any, *values: Any) -> Any:
    vector = values[0].type
    element = vector.element.intrinsic_name
    kind = ir.FunctionType(result, [value.type for value in values])
    full_name = f"llvm.{name}.v{vector.count}{element}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), values)


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    indices = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, indices)


def _address(context: Any, builder: Any, array_type: Any, array: Any, at: Any, vector: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _order(lanes: LanesType) -> str:
    return "f" if lanes.is_float else "s" if lanes.dtype.signed else "u"


@_operation
def load(_: Any, array: Any, at: Any, count: Any) -> Any:
    """`array.flat[at : at + count]` of a contiguous array, unchecked; `count` is a constant."""
    lanes = LanesType(array.dtype, count.literal_value)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(lanes)
        return builder.load(
            _address(context, builder, array, values[0], values[1], vector), align=1
        )

    return lanes(array, types.intp, count), lower


@_operation
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    """Write the lanes to `array.flat`, from `at` on, unchecked."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, values[0], values[1], values[2].type)
        builder.store(values[2], address, align=1)
        return context.get_dummy_value()

    return types.none(array, types.intp, lanes), lower


@_operation
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Ask for `array.flat[at]` to be brought into the cache. It may lie past the end."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, values[0], values[1], ir.IntType(8))
        to_read, into_l2, as_data = (ir.IntType(32)(each) for each in (0, 2, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[to_read.type] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, to_read, into_l2, as_data])
        return context.get_dummy_value()

    return types.none(array, types.intp), lower


@_operation
def fill(_: Any, value: Any, count: Any) -> Any:
    """`count` lanes that all hold `value`."""
    lanes = LanesType(types.unliteral(value), count.literal_value)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        empty = ir.Constant(context.get_value_type(lanes), None)
        first = builder.insert_element(empty, values[0], ir.IntType(32)(0))
        return _pick(builder, first, [0] * lanes.count)

    return lanes(lanes.dtype, count), lower


@_operation
def widen(_: Any, lanes: Any, dtype: Any) -> Any:
    """The same values in a type that is at least as wide."""
    wide = LanesType(dtype.instance_type, lanes.count)
    if wide.is_float:
        name = {"f": "fpext", "s": "sitofp", "u": "uitofp"}[_order(lanes)]
    else:
        name = "sext" if lanes.dtype.signed else "zext"

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, name)(values[0], context.get_value_type(wide))

    return wide(lanes, dtype), lower


@_operation
def view(_: Any, lanes: Any, dtype: Any) -> Any:
    """The same bits, cut into lanes of another type."""
    element = dtype.instance_type
    other = LanesType(element, lanes.count * lanes.dtype.bitwidth // element.bitwidth)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(other))

    return other(lanes, dtype), lower


@_operation
def larger(_: Any, a: Any, b: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(_compare(builder, a, ">", *values), *values)

    return a(a, a), lower


@_operation
def smaller(_: Any, a: Any, b: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(_compare(builder, a, "<", *values), *values)

    return a(a, a), lower


def _compare(builder: Any, lanes: LanesType, relation: str, a: Any, b: Any) -> Any:
    name = {"f": "fcmp_ordered", "s": "icmp_signed", "u": "icmp_unsigned"}[_order(lanes)]
    return getattr(builder, name)(relation, a, b)


@_operation
def below(_: Any, a: Any, b: Any) -> Any:
    """A mask whose bit i says whether `a[i] < b[i]`; at most 32 lanes."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = builder.bitcast(_compare(builder, a, "<", *values), ir.IntType(a.count))
        return builder.zext(mask, ir.IntType(64))

    return types.int64(a, a), lower


@_operation
def absolute(_: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if lanes.is_float:
            return _llvm(builder, "fabs", values[0].type, values[0])
        return _llvm(builder, "abs", values[0].type, values[0], cgutils.false_bit)

    return lanes(lanes), lower


@_operation
def bit_counts(_: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _llvm(builder, "ctpop", values[0].type, values[0])

    return lanes(lanes), lower


@_operation
def pair_sums(_: Any, lanes: Any) -> Any:
    """`lanes[0::2] + lanes[1::2]` of integers."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        even, odd = (_pick(builder, values[0], range(at, lanes.count, 2)) for at in (0, 1))
        return builder.add(even, odd)

    return LanesType(lanes.dtype, lanes.count // 2)(lanes), lower


@_operation
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes. Floats are added half to half, so alike on every processor."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        if not lanes.is_float:
            return _llvm(builder, "vector.reduce.add", vector.type.element, vector)
        while (half := vector.type.count // 2) > 0:
            low, high = (_pick(builder, vector, range(at, at + half)) for at in (0, half))
            vector = builder.fadd(low, high)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return lanes.dtype(lanes), lower


def _extreme(lanes: LanesType, which: str) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = f"vector.reduce.{_order(lanes)}{which}"
        return _llvm(builder, name, values[0].type.element, values[0])

    return lanes.dtype(lanes), lower


@_operation
def largest(_: Any, lanes: Any) -> Any:
    return _extreme(lanes, "max")


@_operation
def smallest(_: Any, lanes: Any) -> Any:
    return _extreme(lanes, "min")


@_operation
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest bit that is set in a 64-bit integer."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(mask), lower

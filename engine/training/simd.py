"""Many floats at a time, for numba.

These are LLVM's portable vectors: 16 floats where the registers hold that many, else 8.
Arrays are flat and addressed by element offset, with no bounds check.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic, models, register_model

_NAME, _FEATURES = config.CPU_NAME, config.CPU_FEATURES  # pyright: ignore[reportAttributeAccessIssue]
PROCESSOR = _NAME or binding.get_host_cpu_name(), codegen.get_host_cpu_features() if _FEATURES is None else _FEATURES
LANES = 16 if "+avx512f" in PROCESSOR[1] else 8

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


_lanes = _LanesType()


def _primitive(typed: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel calls it without the first argument, which is numba's."""
    return intrinsic(typed)


def _address(context: Any, builder: Any, signature: Any, args: Any, pointee: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), pointee.as_pointer())


def _shuffle(builder: Any, a: Any, b: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INT, LANES), picks))


@_primitive
def load(_: Any, array: Any, offset: Any) -> Any:
    """array[offset : offset + LANES]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, _FLOATS), align=4)

    return _lanes(array, types.intp), emit


@_primitive
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    """array[offset : offset + LANES] = value"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, _FLOATS), align=4)

    return types.void(array, types.intp, _lanes), emit


@_primitive
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start to fetch the cache line that holds array[offset]."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INT(0), _INT(3), _INT(1)])  # to read, keep close, data

    return types.void(array, types.intp), emit


@_primitive
def splat(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(_FLOATS, ir.Undefined), args[0], _INT(0))
        return _shuffle(builder, first, first, [0] * LANES)

    return _lanes(types.float32), emit


def _lanewise(operation: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(_: Any, a: Any, b: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda _context, builder, _signature, args: operation(builder, *args)

    return _primitive(typed)


add = _lanewise(lambda builder, a, b: builder.fadd(a, b))
multiply = _lanewise(lambda builder, a, b: builder.fmul(a, b))
divide = _lanewise(lambda builder, a, b: builder.fdiv(a, b))
lesser = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
greater = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@_primitive
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one instruction where the processor has it."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS] * 3)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32"), args)

    return _lanes(_lanes, _lanes, _lanes), emit


@_primitive
def totals(_: Any, vectors: Any) -> Any:
    """Of a tuple of eight vectors, the vector whose lane i is the sum of vector i % 8."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        def fold(a: Any, b: Any, picks: list[int], gap: int) -> Any:
            return builder.fadd(_shuffle(builder, a, b, picks), _shuffle(builder, a, b, [p + gap for p in picks]))

        within = [four + lane for four in range(0, LANES, 4) for lane in (0, 2, LANES, LANES + 2)]
        across = [lane for lane in range(2 * LANES) if lane % 8 < 4]
        level = cgutils.unpack_tuple(builder, args[0])
        while len(level) > 2:  # within each four lanes first, where shuffles are cheapest
            level = [fold(a, b, within, 1) for a, b in zip(level[::2], level[1::2], strict=True)]
        sums = fold(level[0], level[1], across, 4)
        return sums if LANES == 8 else fold(sums, sums, across, 4)

    return _lanes(vectors), emit

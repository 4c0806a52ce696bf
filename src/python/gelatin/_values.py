"""Values on their way into and out of the library. They are checked, since ctypes and NumPy wrap silently."""

import ctypes
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError
from ._native import gel_vec3

FLOAT32_MAX = float(np.finfo(np.float32).max)


def integer(name: str, value: object, high: int = 2**32 - 1) -> int:
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not 0 <= int(value) <= high:
        raise ArgumentError(f"{name} must be from 0 to {high}, not {value}")
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def array(name: str, value: object, kinds: str, described: str) -> NDArray[Any]:
    """`kinds` holds NumPy's letters for the dtypes that will do."""
    try:
        found = np.asarray(value)
    except ValueError as error:
        raise ArgumentError(f"{name} must be a rectangular array") from error
    if found.size and found.dtype.kind not in kinds:
        raise TypeError(f"{name} must be {described}, not {found.dtype}")
    return found


def floats(name: str, value: object, shape: tuple[int | None, ...]) -> NDArray[np.float32]:
    """None in the shape stands for any length."""
    found = array(name, value, "fiu", "numeric")
    if found.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, found.shape, strict=True)):
        raise ArgumentError(f"{name} must have shape {str(shape).replace('None', 'n')}, not {found.shape}")
    if not np.all(np.abs(found.astype(np.float64)) <= FLOAT32_MAX):
        raise ArgumentError(f"{name} must be finite, as a 32-bit float")
    return np.array(found, np.float32, order="C")


def real(name: str, value: object) -> float:
    return float(floats(name, value, ()))


def vector(name: str, value: object) -> gel_vec3:
    return gel_vec3(*floats(name, value, (3,)))


def indices(name: str, value: ArrayLike, count: int) -> NDArray[np.uint32]:
    found = array(name, value, "iu", "integers")
    if found.size and (found.min() < 0 or found.max() >= count):
        wrong = found.min() if found.min() < 0 else found.max()
        raise ArgumentError(f"{name} has the index {wrong}, but there are {count} vertices")
    return np.array(found, np.uint32, order="C")


def text(name: str, value: bytes) -> bytes:
    if b"\0" in value:
        raise ArgumentError(f"{name} holds a NUL character")
    return value


def copied(address: int | None, dtype: type[np.generic], *shape: int) -> NDArray[Any]:
    """A copy of one of the library's arrays, which may be NULL if it is empty."""
    made = np.empty(shape, dtype)
    if made.size and address:
        ctypes.memmove(made.ctypes.data, address, made.nbytes)
    return made

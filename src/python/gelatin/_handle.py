"""Ownership of something that the library made."""

import threading
import weakref
from collections.abc import Callable
from typing import Generic, NoReturn, TypeVar

from ._errors import ArgumentError

Pointer = TypeVar("Pointer")


class Handle(Generic[Pointer]):
    """Gives its pointer only within `with`, and to one thread at a time, since ctypes lets go of the GIL in a call."""

    def __init__(self, name: str, pointer: Pointer, destroy: Callable[[], object]) -> None:
        self._name = name
        self._pointer = pointer
        self._lock = threading.RLock()
        self._users = 0  # a signal handler may close it in the middle of a call
        self._closed = False
        self._destroy = weakref.finalize(self, destroy)
        self._destroy.atexit = False  # a daemon thread may still be using it

    def __enter__(self) -> Pointer:
        self._lock.acquire()
        if self._closed:
            self._lock.release()
            raise ArgumentError(f"the {self._name} is closed")
        self._users += 1
        return self._pointer

    def __exit__(self, *exception: object) -> None:
        self._users -= 1
        if self._closed and not self._users:
            self._destroy()
        self._lock.release()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {self._name} cannot be copied or pickled")

    def close(self) -> None:
        self._closed = True
        with self._lock:
            if not self._users:
                self._destroy()

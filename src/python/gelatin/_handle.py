"""Ownership of something that the library made."""

import os
import threading
from collections.abc import Callable
from typing import Generic, NoReturn, TypeVar

from ._errors import ArgumentError

Pointer = TypeVar("Pointer")


class Handle(Generic[Pointer]):
    """Gives its pointer only within `with`, and to one thread at a time, since ctypes lets go of the GIL in a call."""

    def __init__(self, name: str, pointer: Pointer, destroy: Callable[[], object], has_threads: bool = False) -> None:
        self._name = name
        self._pointer = pointer
        self._destroy: Callable[[], object] | None = destroy
        self._lock = threading.RLock()
        self._users = 0  # a signal handler may close it in the middle of a call
        self._closed = False
        self._process = os.getpid() if has_threads else None

    def __enter__(self) -> Pointer:
        if self._has_lost_threads():
            raise ArgumentError(f"a {self._name} with threads cannot be used after a fork")
        self._lock.acquire()
        if self._closed:
            self._lock.release()
            raise ArgumentError(f"the {self._name} is closed")
        self._users += 1
        return self._pointer

    def __exit__(self, *exception: object) -> None:
        self._users -= 1
        self._destroy_if_done()
        self._lock.release()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {self._name} cannot be copied or pickled")

    def __del__(self) -> None:
        self._closed = True
        self._destroy_if_done()

    def close(self) -> None:
        self._closed = True
        if not self._has_lost_threads():
            with self._lock:
                self._destroy_if_done()

    def _has_lost_threads(self) -> bool:
        """A forked child has none of them, and would wait for them for ever."""
        return self._process not in (None, os.getpid())

    def _destroy_if_done(self) -> None:
        if self._closed and not self._users and self._destroy and not self._has_lost_threads():
            destroy, self._destroy = self._destroy, None
            destroy()

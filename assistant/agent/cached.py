"""A property that is worked out once, without a lock.

Python 3.11's `cached_property` has one lock for all objects of a class. Where the value takes a
call to the model, every person's turn would wait for the others'.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class cached_property(Generic[T]):
    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value

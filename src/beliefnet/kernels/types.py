"""The array type in kernels' signatures; numba takes the element types from the call."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

"""Types in kernels. numba takes an array's element type from the call."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# numba compiles a callee again for each literal that it is given. This makes one an ordinary integer.
plain: Callable[[int], int] = np.int64  # type: ignore[assignment]

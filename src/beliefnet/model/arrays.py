"""Names for the kinds of array that the layers pass to each other."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

# A table as state numbers: one row of this array for each node, one column for each case.
Codes = NDArray[np.int16]
GAP = -1

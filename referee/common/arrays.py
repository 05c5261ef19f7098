"""Names for the arrays that pass between stages."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Picture = NDArray[Any]  # rows x columns x (blue, green, red), 8 bits each

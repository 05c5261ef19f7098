"""Pictures as they are saved: the mat and its margin, and nothing of the room."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.sources.photos import jpeg

_COMMENT = b"\xff\xfe\x00\x0fwalkabout-mat"  # a JPEG segment. Up to 580fd14, pictures were whole and had none.
_HEAD_BYTES = 20  # the start and the JFIF segment, which must come first
_SAMPLE_STEP = 8


@dataclass(frozen=True, eq=False)
class MatPicture:
    """A camera's picture, and the outline of the part that may be saved."""

    whole: Picture
    outline: Array

    def blanked(self) -> Picture:
        """The picture with one flat colour outside the outline. It keeps its size, so marks in it stay true."""
        inside = np.zeros(self.whole.shape[:2], np.uint8)
        cv2.fillConvexPoly(inside, self.outline, 1)
        sample = self.whole[::_SAMPLE_STEP, ::_SAMPLE_STEP][inside[::_SAMPLE_STEP, ::_SAMPLE_STEP] > 0]
        # The colour is the table's own, or vision would take the edge for a change of light.
        row = np.full_like(self.whole[:1], np.median(sample, axis=0) if sample.size else 0)
        return cv2.copyTo(self.whole, inside, row.repeat(len(inside), axis=0))

    def jpeg(self, quality: int, longest_side: int) -> bytes:
        """A file of the blanked picture, cut down to its outline."""
        last_pixel = np.array(self.whole.shape[1::-1], np.int32) - 1
        left, top, width, height = cv2.boundingRect(self.outline.clip(0, last_pixel))
        outline = self.outline - np.array([left, top], np.int32)
        part = MatPicture(self.whole[top : top + height, left : left + width], outline)
        data = jpeg(part.blanked(), quality, longest_side)
        return data[:_HEAD_BYTES] + _COMMENT + data[_HEAD_BYTES:]


def shows_only_mat(data: bytes) -> bool:
    """Whether this JPEG came from a `MatPicture`."""
    return data.startswith(_COMMENT, _HEAD_BYTES)

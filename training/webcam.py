"""Spoils a rendering as a cheap camera would."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Picture
from training import paint


@cache
def _noise() -> Array:
    return np.random.default_rng(0).standard_normal((1400, 1400, 3), np.float32)


@dataclass(frozen=True)
class Webcam:
    gain: Array
    curve: Array  # from the square root of radiance, in 255ths, to a pixel's value
    blur: float
    noise: float
    sharpening: float
    quality: int

    @classmethod
    def invent(cls, rng: Generator, ground: Array) -> Webcam:
        level = float(ground[::8, ::8].mean())
        exposure = np.clip(0.25 / level, 0.3, 4) ** 0.6 * paint.log_uniform(rng, 0.55, 1.9)
        straight = np.linspace(0, 1, 256) ** (2 / rng.uniform(1.9, 2.4))
        contrast, haze = rng.uniform(-0.1, 0.5), rng.choice([0, 0, rng.uniform(0, 0.08)])
        curve = haze + (1 - haze) * (straight + contrast * straight * (1 - straight) * (2 * straight - 1))
        gain = exposure * np.exp(rng.normal(0, 0.12) * np.array([-1, 0, 1]) + rng.normal(0, 0.03, 3))
        blur, noise = paint.log_uniform(rng, 0.4, 1.3), paint.log_uniform(rng, 0.7, 9)
        return cls(
            gain, (curve * 255).round().astype(np.uint8), blur, noise, rng.uniform(0, 1), int(rng.integers(40, 96))
        )

    def value(self, radiance: Array) -> Array:
        """What one colour comes out as."""
        return np.asarray(self.curve[np.clip(np.sqrt(radiance * self.gain) * 255, 0, 255).astype(int)])

    def take(self, rng: Generator, radiance: Array) -> Picture:
        rows, columns = radiance.shape[:2]
        picture = cv2.sqrt(cv2.transform(cv2.GaussianBlur(radiance, (5, 5), self.blur), np.diag(self.gain)))
        y, x = rng.integers(1400 - rows), rng.integers(1400 - columns)
        noise = _noise()[y : y + rows, x : x + columns]
        noise = cv2.transform(noise, np.full((3, 3), 0.35) + 0.45 * np.eye(3))
        picture = cv2.LUT(cv2.addWeighted(picture, 255, noise, self.noise, 0, dtype=cv2.CV_8U), self.curve)
        picture = cv2.addWeighted(
            picture, 1 + self.sharpening, cv2.GaussianBlur(picture, (5, 5), 1.2), -self.sharpening, 0
        )
        return np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1], cv2.IMREAD_COLOR)
        )

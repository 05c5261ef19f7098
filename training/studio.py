"""Lights and photographs a layout."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.vision.pose import GRID, Pose
from training import mats, paint, raster
from training.layout import Layout
from training.tiles import Tiles

_SHADOW_SIZE, _SHADOW_HALF = 224, 2.4
_SHADOW_TO_MAT = np.array(
    [
        [2 * _SHADOW_HALF / _SHADOW_SIZE, 0, -_SHADOW_HALF],
        [0, 2 * _SHADOW_HALF / _SHADOW_SIZE, -_SHADOW_HALF],
        [0, 0, 1],
    ]
)
_BOX = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (0, 1)], float)


@dataclass(frozen=True)
class Light:
    lamps: Array
    sky: Array

    @classmethod
    def invent(cls, rng: Generator) -> Light:
        """A sky and two lamps that together put about one unit of white light on the table."""
        shares = rng.dirichlet([1.6, 0.7, 1.6]) * 0.9 + [0, 0, 0.1]
        cast = rng.choice([0.08, 0.35])
        tints = np.exp(rng.normal(0, cast, (3, 1)) * [-1, 0, 1] + rng.normal(0, 0.04, (3, 3))) * shares[:, None]
        tints /= tints.sum(0)
        lamps = []
        for tint in tints[:2]:
            heading, rise = rng.uniform(0, 2 * np.pi), math.radians(rng.uniform(20, 82))
            direction = [math.cos(heading) * math.cos(rise), math.sin(heading) * math.cos(rise), math.sin(rise)]
            lamps.append([*direction, paint.log_uniform(rng, 0.01, 0.6), *(tint / direction[2])])
        return cls(np.array(lamps), tints[2])


@dataclass(frozen=True)
class Shot:
    radiance: Array
    solid: Array  # which solid each pixel shows, or -1
    on_top: Array  # whether that is a tile's face
    hand: Array


class Studio:
    """One camera on one mat."""

    def __init__(self, rng: Generator, tiles: Tiles) -> None:
        self.rng, self.tiles = rng, tiles
        self.spots = GRID + rng.normal(0, 0.02, (9, 2))
        self.pose, self.size_wh, self._focal = _camera(rng, self.spots, tiles.thickness)
        self._cloth, self._outline, self._mat_colour = mats.mat(rng, self.spots, tiles.colours)
        self._table = mats.table(rng)
        clutter = paint.colour(rng)
        self._faces = np.concatenate([tiles.faces, np.broadcast_to(clutter, tiles.faces[:1].shape)]).astype(np.float32)
        self._edges = np.concatenate([tiles.edges, np.broadcast_to(clutter, tiles.edges[:1].shape)]).astype(np.float32)

    def ground(self) -> Array:
        """The mat on the table. Each call lays it down somewhere else."""
        slide = np.vstack([cv2.getRotationMatrix2D((0, 0), self.rng.uniform(0, 360), 1), [0, 0, 1]])
        table = self._lay(self._table, slide @ mats.TABLE_TO_MAT, cv2.BORDER_REFLECT)
        outline = self._lay(self._outline, mats.CLOTH_TO_MAT, cv2.BORDER_CONSTANT)
        return cv2.blendLinear(
            self._lay(self._cloth, mats.CLOTH_TO_MAT, cv2.BORDER_REPLICATE), table, outline, 1 - outline
        )

    def shoot(self, ground: Array, layout: Layout, light: Light) -> Shot:
        solids = np.array(layout.solids, float).reshape(-1, raster.BOUND + 1)
        shadows = raster.ground_shadows(solids, light.lamps, _SHADOW_SIZE, _SHADOW_HALF)
        mix = np.vstack([light.lamps[:, raster.TINT :] * light.lamps[:, 2:3], light.sky]).T
        radiance = ground * self._lay(cv2.transform(shadows, mix), _SHADOW_TO_MAT, cv2.BORDER_REPLICATE)
        fine = self.pose.moved(np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]]))
        shape = (2 * self.size_wh[1], 2 * self.size_wh[0])
        depth, hit, on_top = np.full(shape, 1e3, np.float32), np.full(shape, -1, np.int16), np.zeros(shape, bool)
        if len(solids):
            corners = fine.project(
                solids[:, None, :3] + _BOX * solids[:, None, [raster.BOUND, raster.BOUND, raster.THICK]]
            )
            boxes = np.clip(np.c_[corners.min(1), corners.max(1) + 1], 0, shape[::-1] * 2).astype(np.int64)
            rays = np.linalg.inv(fine.projection[:, :3])
            raster.trace(solids, boxes, fine.eye, rays, depth, hit)
            bounce = self._mat_colour.astype(float) * 0.8
            raster.shade(
                solids,
                fine.eye,
                rays,
                depth,
                hit,
                self._faces,
                self._edges,
                light.lamps,
                light.sky,
                bounce,
                self.tiles.gloss,
                radiance,
                on_top,
            )
        hand = np.zeros(radiance.shape[:2], bool)
        if layout.bones:
            self._draw_hand(layout, depth[::2, ::2].copy(), radiance, hand)
        return Shot(radiance, hit[::2, ::2], on_top[::2, ::2], hand)

    def _draw_hand(self, layout: Layout, depth: Array, radiance: Array, hand: Array) -> None:
        ends = np.array(layout.bones).reshape(-1, 4)
        far = np.maximum(ends[:, :3] @ self.pose.projection[2, :3] + self.pose.projection[2, 3], 0.1)
        bones = np.c_[self.pose.project(ends[:, :3]), far, ends[:, 3] * self._focal / far].reshape(-1, 8)
        in_front = (bones[:, [2, 6]] > 1).all(1)
        light = np.r_[self.rng.normal(0, 0.4), self.rng.uniform(-0.8, 0), 0.7, far.mean() / self._focal]
        raster.capsules(bones[in_front], np.array(layout.bone_colours)[in_front], light, depth, radiance, hand)

    def _lay(self, texture: Array, to_mat: Array, border: int) -> Array:
        return cv2.warpPerspective(texture, self.pose.mat_to_picture @ to_mat, self.size_wh, borderMode=border)


def _camera(rng: Generator, spots: Array, thickness: float) -> tuple[Pose, tuple[int, int], float]:
    """A camera, cropped to the stacks: its pose, its picture's size and its focal length."""
    rise = math.radians(rng.uniform(*[(25, 56), (14, 28), (56, 88)][rng.choice(3, p=[0.76, 0.16, 0.08])]))
    heading = rng.uniform(0, 2 * np.pi) if rng.random() < 0.4 else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.25)
    distance = paint.log_uniform(rng, 4.5, 14)
    towards = np.array([math.cos(heading) * math.cos(rise), math.sin(heading) * math.cos(rise), math.sin(rise)])
    right = np.array([-math.sin(heading), math.cos(heading), 0])
    turn = cv2.Rodrigues(np.array([0, 0, rng.normal(0, 0.05)]))[0] @ np.array(
        [right, np.cross(right, towards), -towards]
    )
    coarse = rng.random() < (0.12 if thickness > 0.075 else 0.03)
    focal = distance * (rng.uniform(42, 80) if coarse else rng.uniform(85, 130))
    projection = np.diag([focal, focal, 1]) @ np.c_[turn, [0, 0, distance]]
    feet = np.c_[spots, np.zeros(9)]
    camera = Pose(projection, spots)
    seen = camera.project(np.vstack([feet, feet + np.array([0, 0, min(7.5 * thickness, 1.8)])]))
    margin = focal / distance * np.array([0.72, 0.75 * math.sin(rise) + 0.15])
    low, high = seen.min(0) - margin, seen.max(0) + margin
    crop = np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1]])
    return Pose(projection, camera.project(feet)).moved(crop), (int(high[0] - low[0]), int(high[1] - low[1])), focal

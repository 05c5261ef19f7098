"""The compiled inner loops of the renderer: tiles as rounded prisms, hands as capsules, soft shadows."""

import math

import numpy as np
from numba import njit

from referee.arrays import Array

# A solid is one row of numbers.
X, Y, BASE, COS, SIN, HALF_W, HALF_H, CORNER, SIDES, THICK, BEVEL, TAPER, TEXTURE, GROUP, BOUND = range(15)
# So is a lamp: its direction, then these.
SOFTNESS, TINT = 3, 4

compiled = njit(fastmath=True, error_model="numpy")
inlined = njit(fastmath=True, error_model="numpy", forceinline=True, _nrt=False)


@inlined
def _outline_distance(s: Array, i: int, x: float, y: float) -> float:
    dx, dy = x - s[i, X], y - s[i, Y]
    u, v = dx * s[i, COS] + dy * s[i, SIN], dy * s[i, COS] - dx * s[i, SIN]
    if s[i, SIDES] > 0:
        wedge = 2 * math.pi / s[i, SIDES]
        return math.sqrt(u * u + v * v) * math.cos(math.atan2(v, u) % wedge - wedge / 2) - s[i, HALF_W]
    u, v = abs(u) - s[i, HALF_W] + s[i, CORNER], abs(v) - s[i, HALF_H] + s[i, CORNER]
    return math.sqrt(max(u, 0.0) ** 2 + max(v, 0.0) ** 2) + min(max(u, v), 0.0) - s[i, CORNER]


@inlined
def _distance(s: Array, i: int, x: float, y: float, z: float) -> float:
    rise = z - s[i, BASE] - s[i, THICK] / 2
    out = _outline_distance(s, i, x, y) + s[i, BEVEL] + s[i, TAPER] * rise + abs(s[i, TAPER]) * s[i, THICK] / 2
    up = abs(rise) - s[i, THICK] / 2 + s[i, BEVEL]
    return math.sqrt(max(out, 0.0) ** 2 + max(up, 0.0) ** 2) + min(max(out, up), 0.0) - s[i, BEVEL]


@inlined
def _lit(s: Array, i: int, x: float, y: float, z: float, lamps: Array, k: int) -> float:
    """The share of a lamp that gets past one solid."""
    far = (s[i, BASE] + s[i, THICK] - z) / lamps[k, 2]
    if far < 0.004:
        return 1.0
    near = max(0.0, (s[i, BASE] - z) / lamps[k, 2])
    lx, ly = lamps[k, 0], lamps[k, 1]
    run = min(max(((s[i, X] - x) * lx + (s[i, Y] - y) * ly) / (lx * lx + ly * ly + 1e-6), near), far)
    x, y, blur = x + lx * run, y + ly * run, lamps[k, SOFTNESS] * run + 0.006
    if (x - s[i, X]) ** 2 + (y - s[i, Y]) ** 2 > (s[i, BOUND] + blur) ** 2:
        return 1.0
    share = min(max(0.5 + 0.5 * (_outline_distance(s, i, x, y) + s[i, BEVEL] / 3) / blur, 0.0), 1.0)
    depth = min(1.0, s[i, BOUND] / blur)
    return 1 - depth * (1 - share * share * (3 - 2 * share))


@compiled
def ground_shadows(s: Array, lamps: Array, size: int, half: float) -> Array:
    """For each point of the table, the share of each lamp, and last of the sky, that reaches it."""
    count = len(lamps)
    out = np.ones((size, size, count + 1), np.float32)
    step = 2 * half / size
    for i in range(len(s)):
        for k in range(count + 1):
            top = s[i, BASE] + s[i, THICK]
            if k < count:
                run = top / lamps[k, 2]
                cx, cy = s[i, X] - lamps[k, 0] * run, s[i, Y] - lamps[k, 1] * run
                reach = s[i, BOUND] + lamps[k, SOFTNESS] * run + s[i, THICK] / lamps[k, 2]
            else:
                cx, cy, reach = s[i, X], s[i, Y], s[i, BOUND] + min(1.5 * top, 0.5)
            for row in range(max(0, int((cy - reach + half) / step)), min(size, int((cy + reach + half) / step) + 1)):
                for col in range(
                    max(0, int((cx - reach + half) / step)), min(size, int((cx + reach + half) / step) + 1)
                ):
                    x, y = col * step - half, row * step - half
                    if k < count:
                        out[row, col, k] = min(out[row, col, k], _lit(s, i, x, y, 0.0, lamps, k))
                    else:
                        fade = max(0.0, 1 - max(0.0, _outline_distance(s, i, x, y)) / min(1.5 * top, 0.5))
                        out[row, col, k] *= 1 - 0.5 * fade * fade * (s[i, THICK] / top) ** 1.5
    return out


@compiled
def trace(s: Array, boxes: Array, eye: Array, rays: Array, depth: Array, hit: Array) -> None:
    """Fills in which solid each ray meets first, and how far along. `rays` takes a pixel to a direction."""
    for i in range(len(s) - 1, -1, -1):  # top tiles first, as they hide the rest
        for row in range(boxes[i, 1], boxes[i, 3]):
            for col in range(boxes[i, 0] + (boxes[i, 0] + row) % 2, boxes[i, 2], 2):
                dx = rays[0, 0] * col + rays[0, 1] * row + rays[0, 2]
                dy = rays[1, 0] * col + rays[1, 1] * row + rays[1, 2]
                dz = min(rays[2, 0] * col + rays[2, 1] * row + rays[2, 2], -1e-4)
                ox, oy = eye[0] - s[i, X], eye[1] - s[i, Y]
                a, b = dx * dx + dy * dy + 1e-12, ox * dx + oy * dy
                inside = b * b - a * (ox * ox + oy * oy - s[i, BOUND] ** 2)
                if inside <= 0:
                    continue
                root = math.sqrt(inside)
                t = max((s[i, BASE] + s[i, THICK] - eye[2]) / dz, (-b - root) / a)
                end = min((s[i, BASE] - eye[2]) / dz, (-b + root) / a, depth[row, col])
                for _ in range(14):
                    if t > end:
                        break
                    gap = _distance(s, i, eye[0] + dx * t, eye[1] + dy * t, eye[2] + dz * t)
                    if gap < 0.0015:
                        depth[row, col], hit[row, col] = t, i
                        break
                    t += gap * 1.15


@compiled
def _shaders(s: Array, lamps: Array) -> Array:
    """For each solid and lamp, the solids that may be in the way, and last how many they are."""
    found = np.zeros((len(s), len(lamps), len(s) + 1), np.int64)
    for i in range(len(s)):
        for k in range(len(lamps)):
            for j in range(len(s)):
                run = (s[j, BASE] + s[j, THICK] - s[i, BASE]) / lamps[k, 2]
                apart = math.hypot(s[i, X] + lamps[k, 0] * run - s[j, X], s[i, Y] + lamps[k, 1] * run - s[j, Y])
                reach = (
                    s[i, BOUND] + s[j, BOUND] + (s[i, THICK] + s[j, THICK]) / lamps[k, 2] + lamps[k, SOFTNESS] * run / 2
                )
                if j != i and run > 0.004 and apart < reach:
                    found[i, k, found[i, k, -1]] = j
                    found[i, k, -1] += 1
    return found


@compiled
def shade(
    s: Array, eye: Array, rays: Array, depth: Array, hit: Array, faces: Array, edges: Array,
    lamps: Array, sky: Array, bounce: Array, gloss: float, out: Array, on_top: Array,
) -> None:  # fmt: skip
    """Blends the solids, traced with two rays a pixel, into `out`."""
    lit = np.ones(len(lamps))
    shaders = _shaders(s, lamps)
    for row in range(out.shape[0]):
        for col in range(out.shape[1]):
            ground = (out[row, col, 0], out[row, col, 1], out[row, col, 2])
            last, open_sky = -1, 1.0
            for sample in range(2):
                r, c = 2 * row + sample, 2 * col + sample
                i = hit[r, c]
                if i < 0:
                    continue
                dx = rays[0, 0] * c + rays[0, 1] * r + rays[0, 2]
                dy = rays[1, 0] * c + rays[1, 1] * r + rays[1, 2]
                dz = rays[2, 0] * c + rays[2, 1] * r + rays[2, 2]
                x, y, z = eye[0] + dx * depth[r, c], eye[1] + dy * depth[r, c], eye[2] + dz * depth[r, c]
                here = _distance(s, i, x, y, z)
                nx, ny = _distance(s, i, x + 1e-3, y, z) - here, _distance(s, i, x, y + 1e-3, z) - here
                nz = _distance(s, i, x, y, z + 1e-3) - here
                norm = 1 / math.sqrt(nx * nx + ny * ny + nz * nz + 1e-18)
                nx, ny, nz = nx * norm, ny * norm, nz * norm
                if i != last:  # shadows are smooth enough to share within a pixel
                    last, open_sky = i, min(1.0, 0.7 + 0.3 * (z + 0.05 * nz) / 0.05)
                    for j in range(max(0, i - 1), min(len(s), i + 3)):
                        if j != i and s[j, GROUP] == s[i, GROUP]:
                            gap = _distance(s, j, x + nx * 0.035, y + ny * 0.035, z + nz * 0.035 + 0.012)
                            open_sky *= min(1.0, max(0.25, 0.3 + 0.7 * gap / 0.035))
                    for k in range(len(lamps)):
                        lit[k] = 1
                        for n in range(shaders[i, k, -1]):
                            lit[k] = min(lit[k], _lit(s, shaders[i, k, n], x + nx * 0.008, y + ny * 0.008, z, lamps, k))
                u = (x - s[i, X]) * s[i, COS] + (y - s[i, Y]) * s[i, SIN]
                v = (y - s[i, Y]) * s[i, COS] - (x - s[i, X]) * s[i, SIN]
                face, texture = nz > 0.75, int(s[i, TEXTURE])
                if face:
                    size = faces.shape[1]
                    across = min(max(int((u / s[i, HALF_W] + 1) * size / 2), 0), size - 1)
                    down = min(max(int((v / s[i, HALF_H] + 1) * size / 2), 0), size - 1)
                    albedo = (
                        faces[texture, down, across, 0],
                        faces[texture, down, across, 1],
                        faces[texture, down, across, 2],
                    )
                else:
                    across = int((math.atan2(v, u) / (2 * math.pi) + 0.5) * edges.shape[2]) % edges.shape[2]
                    down = min(max(int((z - s[i, BASE]) / s[i, THICK] * edges.shape[1]), 0), edges.shape[1] - 1)
                    albedo = (
                        edges[texture, down, across, 0],
                        edges[texture, down, across, 1],
                        edges[texture, down, across, 2],
                    )
                on_top[r, c] = face
                norm = 1 / math.sqrt(dx * dx + dy * dy + dz * dz)
                facing = -(dx * nx + dy * ny + dz * nz) * norm
                mx, my, mz = dx * norm + 2 * facing * nx, dy * norm + 2 * facing * ny, dz * norm + 2 * facing * nz
                mirror = min(gloss, 1.0) * (0.04 + 0.6 * (1 - min(abs(facing), 1.0)) ** 5) * open_sky
                for channel in range(3):
                    light = (sky[channel] * (1 + nz) + bounce[channel] * (1 - nz)) / 2 * open_sky
                    shine = mirror * (sky[channel] if mz > 0 else bounce[channel])
                    for k in range(len(lamps)):
                        power = lamps[k, TINT + channel] * lit[k]
                        light += power * max(0.0, (nx * lamps[k, 0] + ny * lamps[k, 1] + nz * lamps[k, 2] + 0.1) / 1.1)
                        aim = max(
                            0.0, 1 - (1 - mx * lamps[k, 0] - my * lamps[k, 1] - mz * lamps[k, 2]) * (2 + 8 * gloss)
                        )
                        shine += power * aim**4 * 0.3 * gloss
                    out[row, col, channel] += (albedo[channel] * light + shine - ground[channel]) / 2


@compiled
def capsules(bones: Array, colours: Array, light: Array, depth: Array, out: Array, covered: Array) -> None:
    """Draws limbs. A bone is two ends, each as pixel x, y, depth and radius in pixels."""
    for b in range(len(bones)):
        x0, y0, d0, r0, x1, y1, d1, r1 = bones[b]
        reach = max(r0, r1)
        length = (x1 - x0) ** 2 + (y1 - y0) ** 2 + 1e-6
        for row in range(max(0, int(min(y0, y1) - reach)), min(out.shape[0], int(max(y0, y1) + reach) + 1)):
            for col in range(max(0, int(min(x0, x1) - reach)), min(out.shape[1], int(max(x0, x1) + reach) + 1)):
                along = min(max(((col - x0) * (x1 - x0) + (row - y0) * (y1 - y0)) / length, 0.0), 1.0)
                radius = r0 + (r1 - r0) * along
                u, v = (col - x0 - (x1 - x0) * along) / radius, (row - y0 - (y1 - y0) * along) / radius
                if u * u + v * v >= 1:
                    continue
                bulge = math.sqrt(1 - u * u - v * v)
                far = d0 + (d1 - d0) * along - bulge * radius * light[3]
                if far < depth[row, col]:
                    depth[row, col], covered[row, col] = far, True
                    level = 0.35 + 0.75 * max(0.0, u * light[0] + v * light[1] + bulge * light[2])
                    for channel in range(3):
                        out[row, col, channel] = colours[b, channel] * level

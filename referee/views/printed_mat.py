"""A mat to print, true to scale."""

from __future__ import annotations

import io
from itertools import product
from pathlib import Path

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from referee.common.errors import InputError
from referee.common.files import write_whole

TILE_MM, SIDE_MM, MARKS_MM = 25, 137, (25, 70, 114)
SMALLEST_TILE_MM, LARGEST_TILE_MM = 8, 140
_PAPERS = {"A4": (210, 297), "A3": (297, 420), "A2": (420, 594), "A1": (594, 841), "A0": (841, 1189)}


def write_mat(path: Path, tile_mm: float) -> str:
    """Returns the name of its paper."""
    data, paper = mat_pdf(tile_mm)
    write_whole(path, data)
    return paper


def mat_pdf(tile_mm: float) -> tuple[bytes, str]:
    """The mat, on the smallest paper that it fits, and that paper's name."""
    if not SMALLEST_TILE_MM <= tile_mm <= LARGEST_TILE_MM:
        raise InputError(f"A tile must be from {SMALLEST_TILE_MM} to {LARGEST_TILE_MM} mm across, not {tile_mm:g}.")
    scale = tile_mm / TILE_MM
    side = SIDE_MM * scale
    paper, (wide, tall) = next((name, size) for name, size in _PAPERS.items() if side + 12 <= size[0])
    file = io.BytesIO()
    page = Canvas(file, (wide * mm, tall * mm), invariant=True)
    page.setTitle("Walkabout mat")
    page.scale(mm, mm)
    left, bottom = (wide - side) / 2, (tall - side) / 2 + 10
    page.setLineWidth(0.25)
    page.rect(left, bottom, side, side)
    page.setLineWidth(0.9 * scale)
    page.setLineCap(1)
    for x, y in product(MARKS_MM, repeat=2):
        for slope in (-5, 5):
            page.line(
                left + (x - 5) * scale,
                bottom + (y - slope) * scale,
                left + (x + 5) * scale,
                bottom + (y + slope) * scale,
            )
    page.setLineWidth(0.2)
    ruler, base = wide / 2 - 50, bottom - 20
    page.line(ruler, base, ruler + 100, base)
    for tick in range(101):
        page.line(ruler + tick, base, ruler + tick, base + (4 if tick % 10 == 0 else 2.5 if tick % 5 == 0 else 1.5))
    page.setFont("Helvetica", 3.4)
    page.drawCentredString(
        wide / 2, base - 6, "This ruler must measure 100 mm. If it doesn't, print at 100% (actual size)."
    )
    page.drawCentredString(
        wide / 2, base - 11, f"Walkabout mat for tiles {tile_mm:g} mm across. Sit at opposite edges."
    )
    page.save()
    return file.getvalue(), paper

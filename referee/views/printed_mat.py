"""A mat to print, true to scale."""

from __future__ import annotations

import io
from itertools import product
from typing import NamedTuple

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from referee.common.errors import InputError

# Every length is in millimetres. These are the standard mat's, and grow with the tiles.
_TILE = 25
_SIDE = 137
_MARK_CENTRES = (25, 70, 114)
_MARK_ARM = 5
_MARK_STROKE = 0.9

_SMALLEST_TILE, _LARGEST_TILE = 8, 140
_MARGIN = 6
_RULER = 100
_TITLE = "Walkabout mat"


class _Paper(NamedTuple):
    name: str
    width: int
    height: int


_PAPERS = (
    _Paper("A4", 210, 297),
    _Paper("A3", 297, 420),
    _Paper("A2", 420, 594),
    _Paper("A1", 594, 841),
    _Paper("A0", 841, 1189),
)


class PrintedMat(NamedTuple):
    pdf: bytes
    paper: str  # such as A4


def mat_pdf(tile_mm: float) -> PrintedMat:
    """The mat for tiles that wide, on the smallest paper that it fits."""
    if not _SMALLEST_TILE <= tile_mm <= _LARGEST_TILE:
        raise InputError(f"A tile must be from {_SMALLEST_TILE} to {_LARGEST_TILE} mm across, not {tile_mm:g}.")
    scale = tile_mm / _TILE
    side = _SIDE * scale
    paper = next(paper for paper in _PAPERS if side + 2 * _MARGIN <= paper.width)
    left = (paper.width - side) / 2
    bottom = (paper.height - side) / 2 + 10  # raised, to leave room for the ruler
    middle = paper.width / 2
    ruler_base = bottom - 20

    file = io.BytesIO()
    page = Canvas(file, (paper.width * mm, paper.height * mm), invariant=True)
    page.setTitle(_TITLE)
    page.setViewerPreference("PrintScaling", "None")  # or a viewer shrinks it to fit its margins
    page.scale(mm, mm)
    page.setLineWidth(0.25)
    page.rect(left, bottom, side, side)
    _draw_marks(page, left, bottom, scale)
    _draw_ruler(page, middle - _RULER / 2, ruler_base)
    page.setFont("Helvetica", 3.4)
    check = f"This ruler must measure {_RULER} mm. If it doesn't, print at 100% (actual size)."
    caption = f"Walkabout mat for tiles {tile_mm:g} mm across. Sit at opposite edges."
    page.drawCentredString(middle, ruler_base - 6, check)
    page.drawCentredString(middle, ruler_base - 11, caption)
    page.save()
    return PrintedMat(file.getvalue(), paper.name)


def is_mat_pdf(data: bytes) -> bool:
    """Whether `mat_pdf` made this file. An editor that has saved it since has replaced its comment, or added an end."""
    signs = (b"ReportLab Generated PDF", f"/Title ({_TITLE})".encode())
    return data.startswith(b"%PDF") and all(sign in data for sign in signs) and data.count(b"%%EOF") == 1


def _draw_marks(page: Canvas, left: float, bottom: float, scale: float) -> None:
    page.setLineWidth(_MARK_STROKE * scale)
    page.setLineCap(1)  # round
    for x, y in product(_MARK_CENTRES, repeat=2):
        for rise in (-_MARK_ARM, _MARK_ARM):
            page.line(
                left + (x - _MARK_ARM) * scale,
                bottom + (y - rise) * scale,
                left + (x + _MARK_ARM) * scale,
                bottom + (y + rise) * scale,
            )


def _draw_ruler(page: Canvas, left: float, base: float) -> None:
    page.setLineWidth(0.2)
    page.line(left, base, left + _RULER, base)
    for tick in range(_RULER + 1):
        page.line(left + tick, base, left + tick, base + _tick_length(tick))


def _tick_length(tick: int) -> float:
    if tick % 10 == 0:
        return 4
    return 2.5 if tick % 5 == 0 else 1.5

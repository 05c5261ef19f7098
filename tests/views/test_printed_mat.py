"""The mat to print. That it is true to scale, and found, is tested with the finder."""

import pypdfium2
import pytest

from referee import InputError
from referee.views.printed_mat import mat_pdf
from tests.support.footage import ROOT


def test_the_standard_mat_is_the_one_that_the_command_writes():
    page = pypdfium2.PdfDocument(ROOT / "calibration" / "mat.pdf")[0]
    assert "tiles 25 mm across" in page.get_textpage().get_text_bounded()


@pytest.mark.parametrize("tile_mm", [0, 1e9, float("nan")])
def test_an_impossible_tile_size(tile_mm):
    with pytest.raises(InputError, match="from 8 to 140 mm"):
        mat_pdf(tile_mm)


def test_viewers_are_told_not_to_shrink_it():
    for pdf in (mat_pdf(30).pdf, (ROOT / "calibration" / "mat.pdf").read_bytes()):
        assert not pypdfium2.raw.FPDF_VIEWERREF_GetPrintScaling(pypdfium2.PdfDocument(pdf))

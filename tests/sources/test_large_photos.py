"""Memory follows the job, and not the photo."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

from referee import InputError
from referee.sources.config import SourceConfig
from referee.sources.photos import Still

ORIENTATION, TURNED_RIGHT = 0x0112, 6
# The address space may grow by less than half of what the whole picture would take.
CAPPED = """
import resource, sys, cv2, psutil
from referee.sources.photos import Still
cv2.setNumThreads(1)
cap = psutil.Process().memory_info().vms + 150_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
still = Still.of(sys.argv[1])
print(still.picture.shape, still.whole_wh)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no such cap")
def test_a_photo_just_under_the_limit_is_read_under_a_memory_cap(tmp_path):
    Image.new("L", (12000, 9984), 128).save(tmp_path / "large.jpg")
    done = subprocess.run([sys.executable, "-c", CAPPED, tmp_path / "large.jpg"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("(2496, 3000, 3) (12000, 9984)\n", "")


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tiff"])
def test_a_reduced_photo_is_upright_and_knows_its_whole_size(tmp_path, name):
    image = Image.new("RGB", (400, 200), "blue")
    image.paste("red", (0, 0, 200, 200))
    tags = Image.Exif()
    tags[ORIENTATION] = TURNED_RIGHT
    image.save(tmp_path / name, exif=tags)
    still = Still.of(tmp_path / name, SourceConfig(enough_photo_megapixels=0.01))
    assert (still.picture.shape, still.whole_wh) == ((100, 50, 3), (200, 400))
    assert np.allclose(still.picture[[10, 90], 25], [(0, 0, 255), (255, 0, 0)], atol=8)


def test_running_out_of_memory_is_said_plainly(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")
    monkeypatch.setattr(ImageOps, "exif_transpose", fail)
    with pytest.raises(InputError, match="not enough memory"):
        Still.of(tmp_path / "a.png")

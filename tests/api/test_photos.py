import json
import struct
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from referee import Calibration, InputError, NotSeenError, Position, calibrate, check, read
from referee.benchmark.offline import photos
from referee.rules.position import swapped
from referee.views.colour_names import colour_names
from tests.support.footage import BEADS, ROOT, SAMPLES, calibration_of, nudged, scene, truth_of

pytestmark = pytest.mark.slow
PHOTO = BEADS / "p7.jpg"
ANSWER = Position.parse(truth_of(BEADS)["positions"]["p7.jpg"])


@pytest.mark.parametrize("folder", sorted(SAMPLES.glob("*/")), ids=lambda folder: folder.name)
def test_the_sample_sets_are_read(folder):
    counts = photos(folder, truth_of(folder), untold=False).counts
    assert counts["mats_found"] == 1
    assert counts["exact"] >= 8
    assert counts["sure_but_wrong"] == 0


def test_colours_are_named():
    assert calibration_of(BEADS).colours == {"A": "Orange", "B": "Green"}


def test_the_sample_calibration_opens():
    assert read(PHOTO, Calibration.load(ROOT / "calibration" / "flat-bead.json")).position == ANSWER


def test_one_photo_needs_no_calibration_and_says_which_colour_is_a():
    reading = read(PHOTO, seat="far")
    assert (reading.position, reading.colours) == (swapped(ANSWER), {"A": "Green", "B": "Orange"})


def test_check_between_photos_with_no_calibration():
    assert str(check(scene(6), scene(7)).move) == "c3"


@pytest.mark.parametrize(
    ("before", "black"), [(".,.,./.,.,AB/.,.,A", "B"), (".,.,./.,.,BA/.,.,B", "A")], ids=["swapped", "as read"]
)
def test_a_position_says_which_colour_in_a_photo_is_a(before, black):
    verdict = check(Position.parse(before), scene(4), seat="left")
    assert verdict.player == black
    assert verdict.message.startswith("Black placed")


def test_photos_are_read_in_several_threads_at_once():
    calibration = calibration_of(BEADS)
    files = [BEADS / f"p{number}.jpg" for number in (1, 5, 7)]
    with ThreadPoolExecutor(len(files)) as threads:
        together = list(threads.map(lambda file: read(file, calibration), files))
    assert together == [read(file, calibration) for file in files]


def test_buried_colours_that_do_not_show_are_not_made_up():
    folder = SAMPLES / "top-painted-block"
    assert "?" in str(read(folder / "p9.jpg", calibration_of(folder)).position)


@pytest.mark.parametrize("mirrored", [False, True])
def test_corners_in_place_of_finding_the_marks(mirrored):
    marks = truth_of(BEADS)["marks"]
    corners = [marks[name] for name in (("c1", "a1", "a3", "c3") if mirrored else ("a1", "c1", "c3", "a3"))]
    position = read(PHOTO, calibrate(BEADS / "empty.jpg", BEADS / "home.jpg", corners=corners)).position
    assert position.stacks == tuple(ANSWER.stacks[n + (2 - 2 * (n % 3)) * mirrored] for n in range(9))


@pytest.mark.parametrize("corners", [[(1, 1)] * 4, [(0, 0), (500, 500), (500, 0), (0, 500)], [(1e9, 0)] * 4, [(1, 2)]])
def test_impossible_corners(corners):
    with pytest.raises(InputError, match="corners"):
        calibrate(BEADS / "empty.jpg", BEADS / "home.jpg", corners=corners)


def test_a_known_photo_of_another_position_is_refused():
    with pytest.raises(NotSeenError, match="doesn't show"):
        calibrate(BEADS / "empty.jpg", BEADS / "home.jpg", seat="left")


def sideways(image, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(path, quality=95, exif=exif)


SAVED = {
    "turned.jpg": sideways,
    "alpha.png": lambda image, path: image.convert("RGBA").save(path),
    "photo.webp": lambda image, path: image.save(path, quality=92),
    "phone.heic": lambda image, path: pillow_heif.from_pillow(image).save(path, quality=70),
    "48 megapixels.jpg": lambda image, path: image.resize((5220, 9280), Image.Resampling.BILINEAR).save(path),
    "smaller.jpg": lambda image, path: image.resize((540, 960)).save(path, quality=92),
    "café 写真 фото.JPG": lambda image, path: image.save(path, quality=95),
}


@pytest.mark.parametrize("name", SAVED, ids=range(len(SAVED)))
def test_a_photo_as_people_save_it(tmp_path, name):
    SAVED[name](Image.open(PHOTO), tmp_path / name)
    assert read(tmp_path / name, calibration_of(BEADS)).position == ANSWER


@pytest.mark.parametrize("how", [{"right": 6}, {"degrees": 4, "right": -40, "down": 50, "zoom": 1.05}])
def test_the_camera_has_moved_a_little(how):
    assert read(nudged(cv2.imread(str(PHOTO)), **how), calibration_of(BEADS)).position == ANSWER


def test_another_scene_is_refused():
    for other in (scene(3), SAMPLES / "top-painted-block" / "p1.jpg", np.full((9, 9, 3), 128, np.uint8)):
        with pytest.raises(NotSeenError):
            read(other, calibration_of(BEADS))


def test_check_between_photos():
    made = calibrate(scene(0), scene(3), seat="left", position=Position.parse(".,.,./.,.,AB/.,.,A"))
    assert str(check(scene(6), scene(7), calibration=made).move) == "c3"
    assert check(scene(6), scene(5), calibration=made).reason == "tile-removed"


def test_heic_without_its_extra_names_it(tmp_path, monkeypatch):
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(50))
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(InputError, match="pip install pillow-heif"):
        read(tmp_path / "a.heic", calibration_of(BEADS))


def png_claiming(side):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a picture"),
        (PHOTO.read_bytes()[:9000], "damaged"),
        (png_claiming(12_000), "120 mega"),
        (png_claiming(10**5), "120 mega"),
    ],
    ids=["empty", "cut", "large", "huge"],
)
def test_a_file_that_cannot_be_used(tmp_path, data, cause):
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.jpg", calibration_of(BEADS))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_calibration_saved_again_on_windows(tmp_path, encoding):
    calibration_of(BEADS).save(path := tmp_path / "set.json")
    path.write_text(json.dumps(json.loads(path.read_text()), indent=4), encoding, newline="\r\n")
    assert read(PHOTO, Calibration.load(path)).position == ANSWER


@pytest.mark.parametrize(
    ("a", "b", "names"),
    [((68, 52, 45), (30, 30, 200), ("Black", "Red")), ((240, 190, 120), (140, 40, 20), ("Light blue", "Dark blue"))],
)
def test_two_colours_always_get_two_names(a, b, names):
    assert colour_names(a[::-1], b[::-1]) == names

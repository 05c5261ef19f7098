"""Which files the commands write over."""

import shutil
import stat

import pytest

from referee import InputError
from referee.storage import traces
from tests.support.evening import command
from tests.support.footage import BEADS, DATA, ROOT, scene, write_video

FORMATS = DATA / "formats"
THEIRS = b"Somebody's thesis"
COMMANDS = {
    "mat.pdf": ["mat", "-o"],
    "game.html": ["export", FORMATS / "game-3.json", "-o"],
    "set.json": ["calibrate", BEADS / "empty.jpg", BEADS / "home.jpg", "-o"],
    "trace.json.xz": ["watch", "film.mp4", "--json", "--trace"],
    "copy.mp4": ["watch", "film.mp4", "--json", "--record"],
}
NAMES = [name if name == "mat.pdf" else pytest.param(name, marks=pytest.mark.slow) for name in COMMANDS]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "film.mp4", [(scene(0), 1)])


def write(name, *more):
    assert command(*COMMANDS[name], name, *more).exit_code == 0


@pytest.mark.parametrize("name", NAMES)
def test_only_force_replaces_somebody_s_file_which_keeps_its_permissions_and_its_link(tmp_path, name):
    real = tmp_path / f"real-{name}"
    real.write_bytes(THEIRS)
    real.chmod(0o640)
    mode = stat.S_IMODE(real.stat().st_mode)
    (tmp_path / name).symlink_to(real)
    with pytest.raises(InputError, match=f"{name} already exists.*--force"):
        write(name)
    assert real.read_bytes() == THEIRS
    write(name, "--force")
    assert real.read_bytes() != THEIRS
    assert (stat.S_IMODE(real.stat().st_mode), (tmp_path / name).is_symlink()) == (mode, True)
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("name", NAMES)
def test_an_empty_file_is_replaced_and_so_is_the_command_s_own_unless_it_is_a_recording(tmp_path, name):
    (tmp_path / name).touch()
    write(name)
    assert (tmp_path / name).stat().st_size
    if name == "copy.mp4":
        with pytest.raises(InputError, match="already exists"):
            write(name)
    else:
        write(name)


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("mat.pdf", ROOT / "calibration" / "mat.pdf"),
        ("game.html", FORMATS / "580fd14" / "export.html"),
        ("set.json", FORMATS / "d74c53a" / "flat-bead.json"),
    ],
)
@pytest.mark.slow
def test_what_a_release_wrote_is_the_command_s_own(name, released):
    shutil.copy(released, name)
    write(name)


def test_another_command_s_file_is_kept_and_so_is_a_mat_that_has_been_edited(tmp_path):
    traces.write(tmp_path / "mat.pdf", [])
    with pytest.raises(InputError, match="didn't write it"):
        write("mat.pdf")
    write("mat.pdf", "--force")
    with (tmp_path / "mat.pdf").open("ab") as file:
        file.write(b"9 0 obj << /Type /Annot >> endobj\n%%EOF\n")
    with pytest.raises(InputError, match="didn't write it"):
        write("mat.pdf")


@pytest.mark.parametrize("option", ["--record", "--trace"])
def test_not_even_force_replaces_the_source(option):
    with pytest.raises(InputError, match="another name"):
        command("watch", "film.mp4", option, "film.mp4", "--force")


def test_not_even_force_replaces_a_folder(tmp_path):
    (tmp_path / "mat.pdf").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        write("mat.pdf", "--force")


@pytest.mark.parametrize("arguments", [["calibrate", "none.jpg", "none.jpg"], ["export", "no-game"]])
@pytest.mark.parametrize(("output", "cause"), [("a.html", "already exists"), ("a.html/b.html", "can't write")])
def test_the_refusal_comes_before_any_work(tmp_path, arguments, output, cause):
    (tmp_path / "a.html").write_bytes(THEIRS)
    with pytest.raises(InputError, match=cause):
        command(*arguments, "-o", output)

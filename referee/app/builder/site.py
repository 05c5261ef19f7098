"""The static site: the page, the app's scripts, its parts and their licences."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec
import platformdirs

from referee.app.builder.parts import PARTS, Files, Part, contents, fetched
from referee.app.builder.runtime import PACKAGE, TAKEN, files_in, runtime
from referee.common.errors import InputError
from referee.common.files import blaming, checked, read_json, write_whole
from referee.demo import RECORDING

RELEASE = "release.json"

_FORMAT = "walkabout-app"
_DEMO = "demo.mp4"
_AT_THE_ROOT = ("service-worker.js", "manifest.webmanifest")  # each governs only its own folder
_LICENCE = re.compile(r"([^/]*\.dist-info/licenses/.*|LICENSE)")
_PAGES_SCRIPT = '<script type="module" src="app.js"></script>'
_APPS_HEAD = """<meta http-equiv="content-security-policy" content="default-src 'self' blob:">
<link rel="manifest" href="manifest.webmanifest">
<link rel="apple-touch-icon" href="app/icon-180.png">
<link rel="stylesheet" href="app/start.css">
<script type="module" src="app/start.js"></script>"""


class ListedFile(msgspec.Struct, frozen=True):
    sha256: str
    bytes: int
    optional: bool  # fetched when it is first wanted


class Release(msgspec.Struct, frozen=True, tag_field="format", tag=_FORMAT):
    """Every file of one version of the site."""

    version: str
    files: dict[str, ListedFile]

    @property
    def megabytes(self) -> float:
        """Of a first visit, from a host that compresses nothing."""
        return sum(file.bytes for file in self.files.values() if not file.optional) / 1e6


def build(folder: Path, cache: Path | None = None, on_part: Callable[[Part], None] = lambda _: None) -> Release:
    """Writes the site. Of what the folder holds, only an earlier build's files are replaced or removed."""
    _earlier_files(folder)  # to refuse a wrong folder before the wait
    cache = cache or platformdirs.user_cache_path("walkabout-referee", appauthor=False) / "app-parts"
    taken, licences = {}, {}
    for part in PARTS:
        on_part(part)
        files = contents(part, fetched(part, cache), re.compile(f"{TAKEN[part]}|{_LICENCE.pattern}").fullmatch)
        licences[part] = {name: files.pop(name) for name in list(files) if _LICENCE.fullmatch(name)}
        taken[part] = files
    site = page_files() | {f"parts/{name}": data for name, data in runtime(taken).items()}
    site |= {"licences.txt": _licences(licences), _DEMO: RECORDING.read_bytes()}
    return write_site(folder, site)


def write_site(folder: Path, site: Files) -> Release:
    """Writes these files in place of the earlier ones, and their list."""
    earlier = _earlier_files(folder)
    files = {name: ListedFile(_hash(data), len(data), name == _DEMO) for name, data in sorted(site.items())}
    release = Release(_hash(msgspec.json.encode(files))[:12], files)
    if taken := sorted(name for name in site.keys() - earlier if _differs(folder / name, site[name])):
        raise _not_ours(folder / taken[0])
    for name, data in site.items():
        write_whole(folder / name, data)
    write_whole(folder / RELEASE, msgspec.json.encode(release))  # last, so that no visitor is sent for a missing file
    with blaming("write", folder):
        for name in earlier - site.keys():
            (folder / name).unlink(missing_ok=True)
    return release


def _earlier_files(folder: Path) -> set[str]:
    path = folder / RELEASE
    if not path.exists():
        return set()
    document = read_json(path, most_megabytes=1)
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise _not_ours(path)
    names = checked(document, Release, str(path)).files
    return {name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())}


def _not_ours(path: Path) -> InputError:
    return InputError(f"{path} is not the app's, and I won't write over it; choose another folder.")


def _differs(path: Path, data: bytes) -> bool:
    with blaming("read", path):
        return path.exists() and path.read_bytes() != data


def page_files() -> Files:
    """The computer's own page, which the app's script starts once it is installed."""
    files = {name: data for name, data in files_in(PACKAGE / "page").items() if not name.startswith("export/")}
    before, after = files["index.html"].decode().split(_PAGES_SCRIPT)
    files["index.html"] = (before + _APPS_HEAD + after).encode()
    for name, data in files_in(PACKAGE / "app" / "web").items():
        files[name if name in _AT_THE_ROOT else f"app/{name}"] = data
    return files


def _licences(licences: Mapping[Part, Files]) -> bytes:
    lines = ["This app contains these works of others.", "", *(f"{part}: {part.licence}" for part in licences)]
    for part, files in licences.items():
        lines += ["", "=" * 80, f"{part} ({part.licence})", part.notice]
        lines += [f"--- {name}\n{text.decode()}" for name, text in files.items()]
    return "\n".join(lines).encode("utf-8-sig")  # a host may not say which encoding a text file has


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

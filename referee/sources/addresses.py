"""A stream's address, and how much of it is safe to show or keep."""

from __future__ import annotations

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import quote

from referee.common.errors import InputError

_SCHEME = r"[a-z][a-z0-9+.-]+://"
# People type passwords with @, / and # in them, and e-mail addresses in queries, so `urlsplit` would leak.
_PARTS = re.compile(
    rf"(?P<scheme>{_SCHEME})(?P<login>.*?@)??(?P<host>(?:\[[^]]*]|[\w.-]*)(?::\d+)?)(?P<rest>[/?#][^@=]*(?:=.*)?)?",
    re.IGNORECASE | re.DOTALL,
)
_BARE_HOST = r"\d+(\.\d+){3}(:\d+)?"
_NO_SCHEME = re.compile(
    r"""
    (?![a-z]:[/\\])  # a drive
    (   (https?|rtsps?|rtmps?)(:|;/|//).* | .*://.*  # a mistyped scheme
      | (://|//)?[^\s/\\:]*:(?!\ ).*@.*  # a login
      | (://|//)?(.+@)?(\d+(\.\d+){3}|\[[\da-f:]+])(:\d+)?([/?].*)?  # an IP address
      | (://|//)?[\w.-]+(:\d+|\.(local|lan|com|net|org))[/?].*  # a host's name
      | .*\?.*=.*  # a query
    )""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
# Any step of a path may be a password, so only what cameras commonly call their streams is kept.
_WORDS = (
    "action amp api asf av avc axis bin cam camera cgi ch channel channels cif default faststream feed flv fps h high "
    "hls id image index isapi jpeg jpg live low m3u8 main media mjpeg mjpegfeed mjpg mp mpeg onvif play playlist "
    "preview profile quality realmonitor resolution sdp stream streaming sub subtype unicast video videocodec videofeed"
)
_PLAIN_PART = re.compile(rf"(?:{_WORDS.replace(' ', '|')}|\d{{3,4}}x\d{{3,4}}|\d{{1,3}}(?!\d)|[._-])*", re.IGNORECASE)
_LONGEST_PLAIN_PART = 24
_HOST_AND_PORT = re.compile(r"(?P<host>\[[^]]*]|[\w.-]*)(?::\d*)?(?=[/?#]|\Z)")
_LOCAL_NAME = re.compile(r"[^.]*|.*\.(local|localdomain|lan|home|home\.arpa|internal|fritz\.box)\.?", re.IGNORECASE)


class Destination(NamedTuple):
    """Where an address leads."""

    name: str  # the scheme, host and port
    host: str
    spellings: tuple[str, ...]  # for FFmpeg, likeliest first: a % in a password may be an escape, or itself

    @property
    def is_local(self) -> bool:
        number = _ip_address(self.host)
        return not number.is_global if number else bool(_LOCAL_NAME.fullmatch(self.host))


def destination_of(address: str) -> Destination:
    """Raises InputError unless it is plain which part is the host, as any other would be sent the password.

    FFmpeg ends the host at the first / ? or #, as RFC 3986 has it, so the login is escaped.
    """
    scheme, _, text = tidied(address).partition("://")
    user, _, _ = text.partition(":")
    login_ends = [at + 1 for at, sign in enumerate(text) if sign == "@" and not re.search(r"[/?#]", user[:at])]
    readings = [found for start in (0, *login_ends) if (found := _HOST_AND_PORT.match(text, start))]
    if len(readings) > 1:
        readings = [found for found in readings if _ip_address(found["host"].strip("[]"))]
    if len(readings) != 1:
        raise InputError(
            "I can't tell which part of that address is the camera. Write it as rtsp://USER:PASSWORD@CAMERA/PATH, "
            "with %2F for a / in the password, %3F for ?, %23 for #, and %40 for any other @."
        )
    (found,) = readings
    login, rest = text[: found.start()].removesuffix("@"), text[found.start() :]
    has_stray_percent = re.search(r"%(?![\da-fA-F]{2})", login)
    logins = [quote(login, safe=":" if has_stray_percent else ":%"), quote(login, safe=":")]
    spellings = (f"{scheme}://{each}{'@' if found.start() else ''}{rest}" for each in dict.fromkeys(logins))
    return Destination(f"{scheme}://{found[0]}", found["host"].strip("[]"), tuple(spellings))


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_address(text: str) -> bool:
    return bool(re.match(_SCHEME, text.strip(), re.IGNORECASE))


def lacks_scheme(text: str) -> bool:
    """Whether it is an address with no scheme before it, as camera apps show theirs, or with a mistyped one."""
    return not is_address(text) and bool(_NO_SCHEME.fullmatch(text.strip()))


def may_hold_password(text: str) -> bool:
    """Whether it is an address, however it was typed, and more than an IP address."""
    return is_address(text) or (lacks_scheme(text) and not re.fullmatch(_BARE_HOST, text.strip()))


def tidied(address: str) -> str:
    """The address as FFmpeg takes it. Pasting adds spaces, and a phone's keyboard a capital letter."""
    scheme, separator, rest = address.strip().partition("://")
    return scheme.lower() + separator + rest


def scheme_of(address: str) -> str:
    scheme, _, _ = tidied(address).partition("://")
    return scheme


def host_of(address: str) -> str:
    """The scheme, host and port alone."""
    parts = _parts(address)
    return parts["scheme"] + parts["host"] if parts else f"{scheme_of(address)}://"


def without_password(address: str) -> str:
    """The address less its login, its path from the first unusual step, and any unusual setting in its query.

    What is not an address, such as a camera's name, comes back as it is.
    """
    if not is_address(address):
        return address
    parts = _parts(address)
    if not parts or not parts["rest"]:
        return host_of(address)
    path_and_query, _, _ = parts["rest"].partition("#")
    path, _, query = path_and_query.partition("?")
    steps = path.split("/")
    unusual = next((n for n, step in enumerate(steps) if not _is_plain(step)), None)
    if unusual is not None:
        path = "/".join(steps[:unusual]) + "/"
    settings = "&".join(each for each in query.split("&") if each and all(map(_is_plain, each.split("=", 1))))
    return host_of(address) + path + (f"?{settings}" if settings else "")


def _parts(address: str) -> re.Match[str] | None:
    """The address in its parts, unless what looks like its host could be part of a password."""
    parts = _PARTS.fullmatch(tidied(address))
    if parts and "@" in (parts["rest"] or "") and (parts["login"] or ":" in parts["host"]):
        return None
    return parts


def _is_plain(part: str) -> bool:
    return len(part) <= _LONGEST_PLAIN_PART and bool(_PLAIN_PART.fullmatch(part))

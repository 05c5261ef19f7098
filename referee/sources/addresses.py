"""A stream's address, and how much of it is safe to show or keep."""

from __future__ import annotations

import re

_SCHEME = r"[a-z][a-z0-9+.-]+://"
# People type passwords with @, / and # in them, and e-mail addresses in queries, so `urlsplit` would leak.
_PARTS = re.compile(
    rf"(?P<scheme>{_SCHEME})(?:.*?@)??(?P<host>(?:\[[^]]*]|[\w.-]*)(?::\d+)?)(?P<rest>[/?#][^@=]*(?:=.*)?)?",
    re.IGNORECASE | re.DOTALL,
)
_SECRET_STEP = re.compile(r"[=&;:@]|[\w-]{24}|[^\W_]{16}")  # a setting, or a token
_PLAIN_SETTING = re.compile(
    r"(action|cam|camera|channel|fps|id|profile|quality|resolution|stream|subtype|videocodec)=\w{1,12}|\d+x\d+",
    re.IGNORECASE,
)


def is_address(text: str) -> bool:
    return bool(re.match(_SCHEME, text.strip(), re.IGNORECASE))


def tidied(address: str) -> str:
    """Pasting adds spaces, and a phone's keyboard a capital letter; FFmpeg takes neither."""
    scheme, separator, rest = address.strip().partition("://")
    return scheme.lower() + separator + rest


def host_of(address: str) -> str:
    """The scheme, host and port alone."""
    address = tidied(address)
    parts = _PARTS.fullmatch(address)
    return parts["scheme"] + parts["host"] if parts else address.partition("://")[0] + "://"


def without_password(address: str) -> str:
    """Drops the login, the path from any step that looks like a secret, and all but well-known query settings.

    What is not an address, such as a camera's name, comes back as it is.
    """
    if not is_address(address):
        return address
    parts = _PARTS.fullmatch(tidied(address))
    path, _, query = ((parts and parts["rest"]) or "").partition("#")[0].partition("?")
    if secret := _SECRET_STEP.search(path):
        path = path[: path.rindex("/", 0, secret.start()) + 1]
    settings = "&".join(filter(_PLAIN_SETTING.fullmatch, query.split("&")))
    return host_of(address) + path + (f"?{settings}" if settings else "")

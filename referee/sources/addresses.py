"""A stream's address, and how much of it is safe to show or keep."""

from __future__ import annotations

import re

_SCHEME = r"[a-z][a-z0-9+.-]+://"
# People type passwords with @, / and # in them, and e-mail addresses in queries, so `urlsplit` would leak.
_PARTS = re.compile(
    rf"(?P<scheme>{_SCHEME})(?:.*?@)??(?P<host>(?:\[[^]]*]|[\w.-]*)(?::\d+)?)(?P<rest>[/?#][^@=]*(?:=.*)?)?",
    re.IGNORECASE | re.DOTALL,
)
_NO_SCHEME = re.compile(r"\s*(.+@)?\d+(\.\d+){3}(:\d+)?([/?].*)?\s*")
_SECRET_STEP = re.compile(r"[=&;:@]|[\w-]{24}|[^\W_]{16}")  # a setting, or a token
_PLAIN_SETTING = re.compile(
    r"(action|cam|camera|channel|fps|id|profile|quality|resolution|stream|subtype|videocodec)=\w{1,12}|\d+x\d+",
    re.IGNORECASE,
)


def is_address(text: str) -> bool:
    return bool(re.match(_SCHEME, text.strip(), re.IGNORECASE))


def lacks_scheme(text: str) -> bool:
    """Whether it is an IP address with no scheme before it, which is how camera apps show theirs."""
    return bool(_NO_SCHEME.fullmatch(text))


def tidied(address: str) -> str:
    """The address as FFmpeg takes it. Pasting adds spaces, and a phone's keyboard a capital letter."""
    scheme, separator, rest = address.strip().partition("://")
    return scheme.lower() + separator + rest


def scheme_of(address: str) -> str:
    scheme, _, _ = tidied(address).partition("://")
    return scheme


def host_of(address: str) -> str:
    """The scheme, host and port alone."""
    parts = _PARTS.fullmatch(tidied(address))
    return parts["scheme"] + parts["host"] if parts else f"{scheme_of(address)}://"


def without_password(address: str) -> str:
    """The address less its login, its path from any step like a secret, and all but well-known query settings.

    What is not an address, such as a camera's name, comes back as it is.
    """
    if not is_address(address):
        return address
    parts = _PARTS.fullmatch(tidied(address))
    if not parts or not parts["rest"]:
        return host_of(address)
    path_and_query, _, _ = parts["rest"].partition("#")
    path, _, query = path_and_query.partition("?")
    if secret := _SECRET_STEP.search(path):
        path = path[: path.rindex("/", 0, secret.start()) + 1]
    settings = "&".join(filter(_PLAIN_SETTING.fullmatch, query.split("&")))
    return host_of(address) + path + (f"?{settings}" if settings else "")

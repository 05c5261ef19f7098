"""The secret in the QR code. It is kept, so that open pages outlast a restart."""

from __future__ import annotations

import json
import secrets
from typing import Annotated

from msgspec import Meta, Struct

from referee.common.errors import InputError
from referee.common.files import check_version, checked, read_json, write_whole
from referee.storage.settings import home

_VERSION = 1


class _PairingFile(Struct):
    token: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{22}\Z")]


class Pairing:
    """The token that lets a phone in, and the address that carries it."""

    def __init__(self) -> None:
        self._path = home() / "pairing.json"
        self.host = ""  # at which phones reach the referee, once it is listening
        self.warning = ""
        try:
            document = read_json(self._path, most_megabytes=1)
            check_version(document, "pairing", _VERSION, self._path)
            self.token = checked(document, _PairingFile, str(self._path)).token
        except InputError as error:
            if self._path.exists():
                self.warning = f"{error} I've made a new pairing, so each phone must scan the QR code again."
            self.revoke()

    @property
    def url(self) -> str:
        return f"https://{self.host}/{self.token}/phone"

    def revoke(self) -> None:
        """Shuts out every page that has the old token."""
        token = secrets.token_urlsafe(16)
        document = {"format": "walkabout-pairing", "version": _VERSION, "token": token}
        write_whole(self._path, json.dumps(document).encode(), mode=0o600)
        self.token = token

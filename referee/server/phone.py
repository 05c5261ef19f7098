"""What a phone needs to reach the referee: an address, a certificate and a QR code."""

from __future__ import annotations

import io
import ipaddress
import socket
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import click
import psutil
import segno
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from referee.common.errors import InputError
from referee.common.files import write_whole
from referee.storage.settings import home

_VALID_DAYS = 365  # Apple refuses more than 825
_KEPT_FOR = timedelta(days=_VALID_DAYS - 2)
# How the names of interfaces start.
_WIRELESS = ("wl", "wi-fi", "wifi", "en0")
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "utun",
    "tun",
    "tap",
    "wg",
    "tailscale",
    "zt",
)


class _Interface(NamedTuple):
    """One IPv4 address of a network interface that is up."""

    name: str
    address: ipaddress.IPv4Address

    @property
    def is_reachable(self) -> bool:
        return not (self.address.is_loopback or self.address.is_link_local)

    def drawbacks(self) -> tuple[bool, bool, bool]:
        """The signs that it is not on the phone's network, strongest first."""
        is_virtual = self.name.startswith(_VIRTUAL)
        is_public = not self.address.is_private
        is_wired = not self.name.startswith(_WIRELESS)
        return is_virtual, is_public, is_wired


def lan_address(chosen: str | None = None) -> str:
    """This computer's address on the local network: the chosen one, or else the likeliest. No host is contacted."""
    interfaces = _interfaces()
    if chosen:
        own = [str(interface.address) for interface in interfaces]
        if chosen not in own:
            raise InputError(f"{chosen} is not one of this computer's addresses: {', '.join(own)}.")
        return chosen
    reachable = [interface for interface in interfaces if interface.is_reachable]
    if not reachable:
        raise InputError("This computer is on no network; join the phone's Wi-Fi or its hotspot, and try again.")
    return str(min(reachable, key=_Interface.drawbacks).address)


def _interfaces() -> list[_Interface]:
    stats = psutil.net_if_stats()
    return [
        _Interface(name.lower(), ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in stats or stats[name].isup)
    ]


def certificate(address: str) -> Path:
    """A file with a key and a self-signed certificate. It is kept, so that a phone needs to accept it only once."""
    path = home() / "certificates" / f"{address}.pem"
    is_fresh = path.exists() and time.time() - path.stat().st_mtime < _KEPT_FOR.total_seconds()
    if not is_fresh:
        write_whole(path, _new_key_and_certificate(address), mode=0o600)
    return path


def _new_key_and_certificate(address: str) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    now = datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Walkabout referee")])
    signed = (
        x509.CertificateBuilder()
        .issuer_name(name)
        .subject_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=_VALID_DAYS))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return secret + signed.public_bytes(serialization.Encoding.PEM)


def qr_in_svg(url: str) -> bytes:
    drawing = io.BytesIO()
    segno.make(url).save(drawing, kind="svg", scale=8, light="white")
    return drawing.getvalue()


def qr_in_text(url: str) -> str:
    """Its blocks are the light parts, so it sets its own colours: on a light terminal it would be a negative."""
    drawing = io.StringIO()
    segno.make(url).terminal(drawing, compact=True)
    return "".join(f"{click.style(line, fg='bright_white', bg='black')}\n" for line in drawing.getvalue().splitlines())

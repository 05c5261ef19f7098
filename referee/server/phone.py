"""What a phone needs to reach the referee: an address, a certificate and a QR code."""

from __future__ import annotations

import io
import ipaddress
import socket
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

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


def lan_address(wish: str | None = None) -> str:
    """This computer's address on the local network, from its interfaces: no host is contacted."""
    stats = psutil.net_if_stats()
    found = [
        (name.lower(), ipaddress.ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in stats or stats[name].isup)
    ]
    if wish:
        if wish not in (own := [str(address) for _, address in found]):
            raise InputError(f"{wish} is not one of this computer's addresses: {', '.join(own)}.")
        return wish
    usable = [(name, address) for name, address in found if not (address.is_loopback or address.is_link_local)]
    if not usable:
        raise InputError("This computer is on no network; join the phone's Wi-Fi or its hotspot, and try again.")
    return str(
        min(
            usable,
            key=lambda each: (each[0].startswith(_VIRTUAL), not each[1].is_private, not each[0].startswith(_WIRELESS)),
        )[1]
    )


def certificate(address: str) -> Path:
    """A file with a key and a self-signed certificate. It is kept, so that a phone needs to accept it only once."""
    folder = home() / "certificates"
    path = folder / f"{address}.pem"
    if path.exists() and time.time() - path.stat().st_mtime < (_VALID_DAYS - 2) * 86400:
        return path
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Walkabout referee")])
    signed = (
        x509.CertificateBuilder(
            name,
            name,
            key.public_key(),
            x509.random_serial_number(),
            now - timedelta(days=1),
            now + timedelta(days=_VALID_DAYS),
        )
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    write_whole(path, secret + signed.public_bytes(serialization.Encoding.PEM), mode=0o600)
    return path


def qr_in_svg(url: str) -> bytes:
    drawing = io.BytesIO()
    segno.make(url).save(drawing, kind="svg", scale=8, light="white")
    return drawing.getvalue()


def qr_in_text(url: str) -> str:
    drawing = io.StringIO()
    segno.make(url).terminal(drawing, compact=True)
    return drawing.getvalue()

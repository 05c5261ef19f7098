"""The command that builds the web app."""

from __future__ import annotations

import time
from pathlib import Path

import click

from referee.app.builder.preview import previewing
from referee.app.builder.site import build
from referee.cli import options
from referee.server.phone import certificate, lan_address, qr_in_text

_USUAL_PORT = 8644  # the same each time, as a browser keeps its games by address and port


@click.command()
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR")
@click.option("--serve", is_flag=True, help="Then serve it to this computer's browser.")
@click.option("--phone", is_flag=True, help="Then serve it to a phone on the same network, through a QR code.")
@click.option("--phone-address", metavar="IP", help="This computer's address for the phone. [default: its Wi-Fi's]")
@click.option("--port", type=click.IntRange(0, 65535), default=_USUAL_PORT, show_default=True)
def app(output: Path, serve: bool, phone: bool, phone_address: str | None, port: int) -> None:
    """Write the referee as a web app, which runs on a phone alone."""
    address = lan_address(phone_address) if phone or phone_address else None
    release = build(output, on_part=lambda part: click.echo(f"Adding {part}", err=True))
    click.echo(
        f"Wrote {click.format_filename(output)}. Put it on any HTTPS host; "
        f"a first visit fetches up to {release.megabytes:.0f} MB."
    )
    if not (serve or address):
        return
    with previewing(output, address or "127.0.0.1", port, certificate(address) if address else None) as url:
        if address:
            click.echo(qr_in_text(url))
            click.echo("Accept the phone's warning about the certificate. Served so, the app won't start offline.")
        click.echo(f"Open {url} and press Ctrl-C here when you have done.")
        while True:
            time.sleep(1)

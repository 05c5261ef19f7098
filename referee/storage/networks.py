"""The trained networks that come with the referee."""

from __future__ import annotations

from importlib.resources import files

from referee.vision.networks import Networks


def load_networks() -> Networks:
    """A new pair of networks, for one table or one thread. Neither is parsed until it is run."""
    folder = files("referee.vision.networks")
    return Networks(finder=(folder / "finder.onnx").read_bytes(), reader=(folder / "reader.onnx").read_bytes())

"""A rendered game that ships with the referee."""

from pathlib import Path

RECORDING = Path(__file__).with_name("game.mp4")

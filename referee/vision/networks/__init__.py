"""The two trained networks: their files, what they are told, and what they answer."""

from referee.vision.networks.runner import Networks

__all__ = ["Networks"]

"""Measuring accuracy, delay and cost on labelled recordings and photos."""

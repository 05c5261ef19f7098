import pytest

from referee.storage.networks import load_networks
from referee.vision.config import VisionConfig
from referee.vision.mat.finder import Finder


@pytest.fixture(scope="session")
def networks():
    return load_networks()


@pytest.fixture
def finder(networks):
    return Finder(networks, VisionConfig())

import cv2
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
cv2.setNumThreads(1)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own games and settings."""
    monkeypatch.setenv("WALKABOUT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"

import os
from importlib import import_module

# Each worker has one core, so more threads only spin. This must be set before numpy is loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import cv2
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
cv2.setNumThreads(1)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests marked slow")


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses by mark
def pytest_collection_modifyitems(config, items):
    for item in items:
        if {"page", "browser"} & set(item.fixturenames):  # `--quick` sets up no browser
            item.add_marker("slow")
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return refusing_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return refusing_skips((yield))


def refusing_skips(report):
    """A skip hides a fault. Only PyTorch is too big to set up, and only Windows lacks signals and terminals."""
    skipped = report.skipped and not hasattr(report, "wasxfail")
    if skipped and os.name != "nt" and "torch" not in report.longrepr[2].lower():
        report.outcome, report.longrepr = "failed", f"Set up what this test needs. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own games and settings."""
    monkeypatch.setenv("WALKABOUT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="module")
def browser():
    with import_module("tests.support.browser").chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with import_module("tests.support.browser").device(browser) as opened:
        yield opened

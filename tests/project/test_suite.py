"""The test suite's own rules."""

import shutil
import subprocess
import sys

import pytest

from tests.support.footage import ROOT

SAMPLE = """
import pytest

@pytest.fixture
def page(): ...

def test_plain(): ...
def test_in_a_browser(page): ...

@pytest.mark.slow
def test_marked(): ...

def test_without_a_tool():
    pytest.skip("needs ffmpeg")
"""


@pytest.mark.slow
def test_quick_leaves_out_slow_and_browser_tests_and_a_skip_fails(tmp_path):
    for name in ("tests/conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    command = [sys.executable, "-m", "pytest", "test_sample.py", "--quick"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 passed" in report
    assert "2 deselected" in report
    assert ("1 skipped" if sys.platform == "win32" else "1 failed") in report

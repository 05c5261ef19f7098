import os

import pytest
from filelock import FileLock

from referee.app.builder.site import RELEASE, build
from tests.app.webkit import DRIVER, XVFB

collect_ignore = [] if DRIVER and XVFB else ["test_webkit.py"]  # only Linux has them


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Built once, however many processes run the tests."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "site"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / RELEASE).exists():
            build(folder)
    return folder

"""WebKitGTK, which has Safari's engine. Playwright's own WebKit can't be had from a package index."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium.common import JavascriptException
from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.support.wait import WebDriverWait

DRIVER, XVFB = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")


class Tab:
    """With `evaluate` as Playwright has it for a function."""

    def __init__(self, driver):
        self.driver = driver

    def evaluate(self, function, given=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", given)

    def wait_for(self, condition):
        """Asked again and again, as the page may reload itself meanwhile."""
        waiting = WebDriverWait(self.driver, 300, ignored_exceptions=[JavascriptException])
        waiting.until(lambda _: self.evaluate(f"() => {condition}"))


@contextmanager
def webkit(home):
    with subprocess.Popen([XVFB, "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            settings = {
                "DISPLAY": f":{screen.stdout.readline().strip()}",
                "HOME": str(home),
                "no_proxy": "*",
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # there is no GPU
            }
            options = WebKitGTKOptions()
            options.add_argument("--automation")
            with WebKitGTK(options, WebKitGTKService(DRIVER, env=os.environ | settings)) as driver:
                driver.set_script_timeout(300)
                driver.command_executor.client_config.timeout = 300
                yield Tab(driver)
        finally:
            screen.terminate()

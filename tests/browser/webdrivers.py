"""Firefox and WebKit, driven with Selenium, since Playwright supports only its patched builds."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from .harness import TIMEOUT_MS

# Records a page's errors, because WebKit's driver has no log API.
ERROR_LISTENER_SCRIPT = """<script>
window.pageErrors = [];
addEventListener("error", (event) => pageErrors.push(event.message));
addEventListener("unhandledrejection", (event) => pageErrors.push(String(event.reason)));
</script>"""


def _import_webdriver():
    return pytest.importorskip("selenium.webdriver")


def _find_executable(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"{names[0]} is not installed")


@contextmanager
def launch_firefox():
    webdriver = _import_webdriver()
    options = webdriver.FirefoxOptions()
    options.binary_location = _find_executable("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(
        options, webdriver.FirefoxService(_find_executable("geckodriver"))
    ) as driver:
        yield driver


@contextmanager
def _start_x_display():
    """Yield the name of a new X display, which MiniBrowser requires."""
    command = [_find_executable("Xvfb"), "-displayfd", "1", "-screen", "0", "1920x1080x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def launch_webkit():
    webdriver = _import_webdriver()
    options = webdriver.WebKitGTKOptions()
    installed_paths = map(str, Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    options.binary_location = _find_executable("MiniBrowser", *installed_paths)
    options.add_argument("--automation")
    with _start_x_display() as display:
        environment = os.environ | {"DISPLAY": display}
        service = webdriver.WebKitGTKService(_find_executable("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


class WebDriverPage:
    """A page in a Selenium-driven browser. Element lookups poll until a match or a timeout."""

    def __init__(self, driver):
        self.driver = driver

    def wait_until(self, condition):
        deadline = time.monotonic() + TIMEOUT_MS / 3000
        while not (result := condition()):
            assert time.monotonic() < deadline, self.read_texts("body")
            time.sleep(0.05)
        return result

    def find_element(self, selector):
        return self.wait_until(lambda: self.driver.find_elements("css selector", selector))[0]

    def read_texts(self, selector):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(node => node.innerText.trim())"
        )
        return self.driver.execute_script(script, selector)

    def wait_for_text(self, text):
        self.wait_until(lambda: text in self.read_texts(".urmc")[0])

    def click_button(self, name):
        xpath = f'//button[@aria-label="{name}" or normalize-space()="{name}"]'
        self.wait_until(lambda: self.driver.find_elements("xpath", xpath))[0].click()

    def read_weights(self):
        poles = self.driver.find_elements("css selector", "[data-pole]")
        return {
            pole.get_attribute("data-pole"): float(pole.get_attribute("data-weight"))
            for pole in poles
        }

    def read_zoom(self):
        return float(self.find_element(".urmc").value_of_css_property("zoom"))

    def get_element_center(self, selector):
        """Return an element's center in the viewport. WebKit's bounding boxes ignore CSS `zoom`."""
        script = """
            const { x, y, width, height } = arguments[0].getBoundingClientRect();
            const rootBox = document.querySelector(".urmc").getBoundingClientRect();
            const scale = innerWidth / rootBox.width;
            return [(x + width / 2) * scale, (y + height / 2) * scale].map(Math.round);
        """
        return self.driver.execute_script(script, self.find_element(selector))

    def hover_element(self, selector):
        actions = _import_webdriver().ActionChains(self.driver)
        center = self.get_element_center(selector)
        actions.w3c_actions.pointer_action.move_to_location(*center).move_by(1, 0)
        actions.perform()
        return center

    def drag_element(self, source_selector, target_selector):
        actions = _import_webdriver().ActionChains(self.driver)
        x, y = self.get_element_center(target_selector)
        pointer = actions.w3c_actions.pointer_action
        pointer.move_to_location(*self.get_element_center(source_selector)).pointer_down()
        pointer.move_to_location(x, y - 10).move_to_location(x, y + 10).pointer_up()
        actions.perform()

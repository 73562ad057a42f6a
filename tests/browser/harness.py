"""Chromium for the tests and the benchmarks, with page errors and external requests recorded."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

READY_SELECTOR = ".urmc[data-ready]"
EXTERNAL_URL_PATTERN = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")
TIMEOUT_MS = 60_000
# The headless shell is first because it takes about a quarter less CPU time.
CHROMIUM_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
DISABLED_FEATURES = [
    # Each of these starts a renderer process for every context, which doubles a test's CPU time.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    # Chromium reads only the last --disable-features, so this repeats Playwright's defaults.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning",
]
CHROMIUM_FLAGS = [
    "--disable-quic",
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={','.join(DISABLED_FEATURES)}",
]

expect.set_options(timeout=TIMEOUT_MS / 3)


class BrowserNotFoundError(Exception):
    pass


def find_chromium(playwright):
    if configured_path := os.environ.get("URMC_CHROMIUM"):
        return configured_path
    candidates = [*CHROMIUM_NAMES, playwright.chromium.executable_path]
    if path := next(filter(None, map(shutil.which, candidates)), None):
        return path
    raise BrowserNotFoundError(
        "No Chromium: put one on PATH, set URMC_CHROMIUM, or run `playwright install chromium`."
    )


@contextmanager
def launch_chromium(*extra_flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(playwright), args=[*CHROMIUM_FLAGS, *extra_flags]
        )
        try:
            yield browser
        finally:
            browser.close()


class Tab:
    """A page with no network. `errors` lists its errors, and `requests` the blocked external URLs.

    `options`, such as `viewport` or `color_scheme`, are passed to Playwright's `new_context`.
    """

    def __init__(self, browser, **options):
        self.errors, self.requests = [], []
        self.context = browser.new_context(
            **{"viewport": {"width": 1280, "height": 1000}} | options
        )
        self.context.set_default_timeout(TIMEOUT_MS)
        self.context.route(EXTERNAL_URL_PATTERN, self._reject_request)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on("console", self._record_console_error)

    def _reject_request(self, route):
        self.requests.append(route.request.url)
        route.abort()

    def _record_console_error(self, message):
        # Ignore host errors. The widget runs from blob URLs, and Vega logs caught exceptions.
        source_url = message.location.get("url", "")
        is_from_widget = source_url.startswith("blob:") or "[anywidget]" in message.text
        if message.type == "error" and (
            is_from_widget or "Content Security Policy" in message.text
        ):
            self.errors.append(message.text)

    def open(self, path, fragment="", widget_count=1):
        """Open a file from disk, and wait until `widget_count` widgets are rendered."""
        self.page.goto(Path(path).resolve().as_uri() + fragment)
        self.wait_for_widgets(widget_count)
        return self

    def wait_for_widgets(self, count=1):
        if count:
            try:
                self.page.locator(READY_SELECTOR).nth(count - 1).wait_for(state="attached")
            except Exception as error:
                error.add_note(f"The page's errors: {self.errors}")
                raise

    def assert_no_errors(self):
        assert not self.errors, f"errors in the page: {self.errors}"
        assert not self.requests, f"external requests: {self.requests}"

    def close(self):
        self.context.close()

    def __enter__(self):
        return self

    def __exit__(self, exception_type, *_):
        self.close()
        if exception_type is None:
            self.assert_no_errors()

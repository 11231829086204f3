"""The `browser` fixture: each test that takes it runs in Chromium and in Firefox, with a new profile."""

import os
import shutil

import pytest
from selenium import webdriver

from tests.browser.page import Page

CHROMIUM_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--disable-quic"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.folderList": 2,  # the folder that `browser.download.dir` names
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    # As users have it: each file has its own storage. The driver would turn that off.
    "security.fileuri.strict_origin_policy": True,
}


class Browser:
    """Selenium's `driver`, and what it does not do alike in both. Files are saved to `downloads`."""

    name: str

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads
        self.errors = []
        driver.script.add_javascript_error_handler(lambda entry: self.errors.append(entry.text))

    def resize(self, width, height=800):
        """Size the viewport, which may be narrower than a window can be."""
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )

    def before_each_page(self, script):
        """Run `script` before the own script of each page that is opened from now on."""
        self.driver.script.add_preload_script(f"() => {{ {script} }}")

    def faults(self):
        """What a test must not leave behind. A test that expects an uncaught error clears `errors`."""
        return self.errors


class Chromium(Browser):
    name = "chromium"

    def __init__(self, folder, downloads):
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium", "chromium-browser")
        options.enable_bidi = True
        for flag in [*CHROMIUM_FLAGS, f"--user-data-dir={folder}"]:
            options.add_argument(flag)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        service = webdriver.ChromeService(program("chromedriver"))
        super().__init__(webdriver.Chrome(options, service), downloads)

    def prefer(self, scheme):
        """Prefer "light" or "dark" colours."""
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def faults(self):
        """Chromium's log also has what the page's security policy refused."""
        log = self.driver.get_log("browser")
        return self.errors + [entry["message"] for entry in log if entry["source"] != "javascript"]


class Firefox(Browser):
    name = "firefox"

    def __init__(self, folder, downloads):
        options = webdriver.FirefoxOptions()
        options.binary_location = program("firefox-esr", "firefox")
        options.enable_bidi = True
        options.add_argument("--headless")
        for name, value in {**FIREFOX_PREFERENCES, "browser.download.dir": str(downloads)}.items():
            options.set_preference(name, value)
        # System access lets `prefer` change a preference while the browser runs.
        arguments = ["--profile-root", str(folder), "--allow-system-access"]
        service = webdriver.FirefoxService(program("geckodriver"), service_args=arguments)
        super().__init__(webdriver.Firefox(options, service), downloads)

    def prefer(self, scheme):
        """Prefer "light" or "dark" colours."""
        script = "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', arguments[0])"
        with self.driver.context("chrome"):
            self.driver.execute_script(script, ["dark", "light"].index(scheme))


def program(*names):
    """A missing program fails the test. With its path given, Selenium downloads nothing."""
    for name in names:
        if path := shutil.which(name):
            return path
    pytest.fail(f"{' or '.join(names)} is not on PATH. `make browsers` installs it on Debian.")


@pytest.fixture(params=[Chromium, Firefox], ids=lambda kind: kind.name)
def browser(request, tmp_path_factory, monkeypatch):
    """Light, and 1,280 by 800 pixels. `-k firefox` or `-k chromium` chooses one."""
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    started = request.param(tmp_path_factory.mktemp("profile"), tmp_path_factory.mktemp("downloads"))
    with started.driver:
        started.resize(1280)
        started.prefer("light")
        yield started
        assert started.faults() == []


@pytest.fixture
def page(browser, tmp_path):
    return Page(browser, tmp_path / "review.html")

"""What the other tests rely on in the `browser` fixture."""

from selenium.webdriver.support.ui import WebDriverWait


def test_size_and_colours_are_as_asked(browser, tmp_path):
    (tmp_path / "page.html").write_text("<!doctype html><title>Empty</title>")
    script = "return [innerWidth, innerHeight, matchMedia('(prefers-color-scheme: dark)').matches]"
    browser.driver.get((tmp_path / "page.html").as_uri())
    assert browser.driver.execute_script(script) == [1280, 800, False]
    browser.resize(320, 600)
    browser.prefer("dark")
    browser.driver.refresh()
    assert browser.driver.execute_script(script) == [320, 600, True]


def test_an_uncaught_error_is_noticed(browser, tmp_path):
    (tmp_path / "page.html").write_text("<!doctype html><script>Promise.reject(new Error('lost'))</script>")
    browser.driver.get((tmp_path / "page.html").as_uri())
    WebDriverWait(browser.driver, 30, 0.05).until(lambda _: browser.errors)
    assert "lost" in browser.errors.pop()

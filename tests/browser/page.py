"""The review page, as a test uses it."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from tests.tables import csv_rows


class Page:
    def __init__(self, browser, path):
        self.browser, self.driver, self.path = browser, browser.driver, path

    def open(self, result=None, **options):
        """With a `result`, the page is made first."""
        if result:
            result.report(self.path, **options)
        self.driver.get(self.path.as_uri())
        self.wait(lambda: self.texts("#detail > *"))

    def wait(self, condition):
        WebDriverWait(self.driver, 20, 0.05).until(lambda _: condition())

    def shows(self, selector, *texts):
        """Wait until the elements have just these texts."""
        try:
            self.wait(lambda: self.texts(selector) == list(texts))
        finally:
            assert self.texts(selector) == list(texts)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
        return self.driver.execute_script(script, selector)

    def listed(self):
        return self.texts(".row .term")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def click(self, text):
        buttons = self.driver.find_elements("xpath", f'//button[starts-with(., "{text}")]')
        next(button for button in buttons if button.is_displayed()).click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, **values):
        for name, value in values.items():
            Select(self.find(f"#{name}")).select_by_value(value)
        self.driver.execute_script("document.getElementById('list').focus()")

    def search(self, term, headword=None):
        self.press("/", term or Keys.BACKSPACE, Keys.ENTER)
        if term:
            self.shows("#detail h2", headword or term)

    def fill(self, key, **fields):
        """Open a dialog by its key, and save it with these fields."""
        self.press(key)
        self.wait(lambda: self.texts("dialog[open]"))
        for name, text in fields.items():
            field = self.find(f"dialog[open] [name={name}]")
            field.clear()
            field.send_keys(text)
        self.find("dialog[open] .save").send_keys(Keys.ENTER)

    def load(self, *files):
        self.find("#files").send_keys("\n".join(map(str, files)))
        self.wait(lambda: any(files[-1].name in text for text in self.texts("#notice-load")))

    def download(self):
        before = set(self.browser.downloads.iterdir())

        def new():
            return [
                file for file in set(self.browser.downloads.glob("*.csv")) - before if file.stat().st_size
            ]

        self.find("#download").click()
        self.wait(new)
        return new()[0]

    def downloaded(self, *columns):
        return sorted(tuple(row[name] for name in columns) for row in csv_rows(self.download()))

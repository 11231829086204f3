"""Time a decision on a review page, from the key to the first frame that shows it and the next term."""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import median

import supergram
from benchmarks import markdown
from tests.browser.conftest import Chromium, Firefox
from tests.browser.page import Page

# Each time runs from the key's own time stamp, so it includes any wait for other work of the page.
STOPWATCH = """
window.times = [];
addEventListener("keydown", ({ timeStamp }) => {
  const watcher = new MutationObserver(() => {
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));
  });
  watcher.observe(document.getElementById("detail"), { childList: true });
}, true);
"""


def times_of(page: Page, decisions: int) -> list[float]:
    page.open()
    page.choose(state="unreviewed")
    page.driver.execute_script(STOPWATCH)
    for count in range(decisions):
        page.press("ar"[count % 2])
        page.driver.execute_async_script("setTimeout(arguments[0], 400)")
    times: list[float] = page.driver.execute_script("return times")
    return sorted(times)


def write_decisions(result: supergram.Result, count: int, path: Path) -> None:
    rows = result.terms.slice(0, count).select(["term", "language"]).to_pylist()
    lines = (
        f'"{row["term"]}",{row["language"]},{("accepted", "rejected")[at % 2]}' for at, row in enumerate(rows)
    )
    path.write_text("\n".join(["term,language,decision", *lines]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", help="a result folder, best one with 50,000 terms or more")
    parser.add_argument("--stored", type=int, default=5000, help="decisions to load for the second round")
    parser.add_argument("--decisions", type=int, default=40, help="decisions to time in each round")
    options = parser.parse_args()
    os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")
    result, rows = supergram.load(options.out), []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        terms = result.report(scratch / "review.html")
        write_decisions(result, options.stored, scratch / "stored.csv")
        for kind in (Chromium, Firefox):
            (profile := scratch / kind.name).mkdir()
            browser = kind(profile, scratch)
            with browser.driver:
                browser.resize(1280)
                page = Page(browser, scratch / "review.html")
                for stored in (0, options.stored):
                    if stored:
                        page.load(scratch / "stored.csv")
                    times = times_of(page, options.decisions)
                    figures = (median(times), times[len(times) * 9 // 10], times[-1])
                    rows.append([kind.name, f"{terms:,}", f"{stored:,}", *(f"{ms:.0f}" for ms in figures)])
    print(markdown.table(["Browser", "Terms", "Stored", "Median, ms", "90th percentile", "Slowest"], rows))


if __name__ == "__main__":
    main()

"""Times the opening of a report, and of one of its tests: `measure.py REPORT.html TEST`."""

import shutil
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def main(report: str, test: str) -> None:
    address = Path(report).resolve().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for _ in range(3):
            page = browser.new_page()
            start = time.perf_counter()
            page.goto(address)
            page.wait_for_selector("main[aria-busy=false]")
            opened = time.perf_counter()
            page.goto(f"{address}#{urlencode({'test': test})}")
            page.wait_for_selector(".case")
            first = time.perf_counter()
            page.wait_for_selector("main[aria-busy=false]")
            whole = time.perf_counter()
            print(
                f"overview {opened - start:.2f} s, first cases {first - opened:.2f} s, "
                f"all cases {whole - opened:.2f} s"
            )
            page.close()


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The system's Chromium, as the benchmarks and the browser tests start it."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from playwright.sync_api import Browser, sync_playwright

NAMES = ("chromium", "chromium-browser")
PROGRAM = next(filter(None, map(shutil.which, NAMES)), None)
MISSING = "Chromium is not on PATH"
# Playwright's own flags already turn off updates, sync and other background requests.
FLAGS = ["--disable-gpu", "--disable-quic"]


@contextmanager
def launched(*more_flags: str) -> Iterator[Browser]:
    program, flags = PROGRAM or sys.exit(MISSING), [*FLAGS, *more_flags]
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=program, args=flags)) as browser,
    ):
        yield browser

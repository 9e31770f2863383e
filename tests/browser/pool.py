"""Browser pages that tests take turns with.

A new page costs a window and a process, and compiles every script again, which is more than most
tests cost. So a page is cleared and kept for the next test that wants the same device.
"""

from collections import defaultdict
from contextlib import contextmanager

PATIENCE_MS = 60_000
DESK = {"width": 1280, "height": 720}


class PagePool:
    def __init__(self, browser):
        self.browser, self.idle = browser, defaultdict(list)

    @contextmanager
    def page(self, viewport=DESK, color_scheme="light", permissions=(), **device):
        """A blank page with no history. The options are those of Playwright's `new_context`."""
        idle = self.idle[frozenset(device.items())]
        page = idle.pop() if idle else self._new_page(device)
        page.set_viewport_size(viewport)
        page.emulate_media(media="null", color_scheme=color_scheme, reduced_motion="reduce")
        if permissions:
            page.context.grant_permissions(permissions)
        yield page
        _clear(page)
        idle.append(page)

    def _new_page(self, device):
        context = self.browser.new_context(**device)
        context.set_default_timeout(PATIENCE_MS)
        return context.new_page()


def _clear(page):
    context = page.context
    for other in context.pages:
        if other is not page:
            other.close()
    page.unroute_all()
    context.clear_permissions()
    if page.url.startswith(("http:", "file:")):
        page.evaluate("localStorage.clear(); sessionStorage.clear()")
    page.goto("about:blank")
    page.mouse.move(0, 0)
    devtools = context.new_cdp_session(page)
    devtools.send("Page.resetNavigationHistory")
    devtools.detach()

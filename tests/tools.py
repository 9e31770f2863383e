"""Programs that some tests need and that a machine may lack."""

import os
import shutil

import pytest


def require_tool(*names):
    """Skips the test, or in CI fails it, unless a program with one of these names is on PATH."""
    if not any(map(shutil.which, names)):
        stop = pytest.fail if os.environ.get("APL_BOARD_REQUIRE_TOOLS") else pytest.skip
        stop(f"{names[0]} is not on PATH")

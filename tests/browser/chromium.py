"""Find and start a Chromium."""

import shutil

# The headless shell comes first because it takes a third of the processor time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# With lazy positions, the stack traces that are taken while a page loads have its scripts parsed again.
_ARGUMENTS = ["--disable-gpu", "--js-flags=--no-enable-lazy-source-positions"]


def launch(playwright):
    """None if there is none."""
    found = next(filter(None, map(shutil.which, (*_NAMES, playwright.chromium.executable_path))), None)
    return found and playwright.chromium.launch(executable_path=found, args=_ARGUMENTS)

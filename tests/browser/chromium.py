"""Find and start a Chromium."""

import shutil

# The headless shell comes first because it takes a third of the processor time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# A test's page lives for seconds, which is too short for optimised code to pay. And with lazy positions,
# each stack trace that is taken while a page loads has megabytes of script parsed again.
_V8_FLAGS = "--no-maglev --no-turbofan --no-enable-lazy-source-positions"


def launch(playwright):
    """None if there is none."""
    found = next(filter(None, map(shutil.which, (*_NAMES, playwright.chromium.executable_path))), None)
    arguments = ["--disable-gpu", f"--js-flags={_V8_FLAGS}"]
    return found and playwright.chromium.launch(executable_path=found, args=arguments)

import os
import shutil

import pytest

from autograder.runtime.worker.launcher import use_one_blas_thread

use_one_blas_thread()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of a thousand commands would compile all that it imports


@pytest.fixture(scope="session", autouse=True)
def bundle_cache(tmp_path_factory):
    """One cache for the whole run, so that each assignment is built once and the user's own cache is left alone."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        for tool in ("pip", "uv"):  # their downloads stay cached
            usual = os.path.join(os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache")), tool)
            patch.setenv(f"{tool.upper()}_CACHE_DIR", os.environ.get(f"{tool.upper()}_CACHE_DIR", usual))
        patch.setenv("UV_PYTHON_DOWNLOADS", "never")  # setup.sh makes do with the Pythons that are here
        patch.setenv("XDG_CACHE_HOME", str(shared / "cache"))
        yield


@pytest.fixture
def page():
    """A Chromium page that fails the test on a script error or any use of the network."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("Chromium is not installed")
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tab = browser.new_page(offline=True)
        tab.on("pageerror", problems.append)
        tab.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url))
        yield tab
        browser.close()
    assert not problems

import shutil

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright

from benchmarks.measuring import DATA

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not DATA.is_dir():
        pytest.skip("the real data is absent: set WAYWORKS_DATA to its folder")
    return DATA


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a new file, and return its path."""

    def write(content, name="schedule.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="module")
def browser():
    if (
        chromium := shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    ) is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's report, in a far time zone. Any complaint or request fails the test."""
    page = browser.new_page(
        offline=True, timezone_id="Pacific/Auckland", viewport={"width": 1100, "height": 900}
    )
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.endswith("report.html") or trouble.append(request.url))

    def show(result):
        page.goto((result.save(tmp_path) / "report.html").as_uri())
        page.evaluate("drawCharts(document).then(() => {})")
        expect(page.locator(".chart svg")).to_have_count(page.locator(".chart").count())
        return page

    yield show
    page.close()
    assert trouble == []

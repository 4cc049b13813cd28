"""Every view in Firefox, with an upload and an edit. Playwright cannot drive Debian's, so Selenium does."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.terminal.studio.serving import IS_IDLE, Server
from wayworks import terminal
from wayworks.terminal import example
from wayworks.terminal.studio.views import VIEWS

pytestmark = pytest.mark.slow


@pytest.fixture
def firefox():
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("Firefox and geckodriver are not both installed")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    for argument in ("-headless", "-width=1366", "-height=1000"):
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
        yield firefox


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "project")
    server.emptied()
    yield server
    server.stop()


def test_every_view_is_drawn_and_an_edit_outlasts_a_reload(firefox, server):
    def find(selector):
        WebDriverWait(firefox, 120, 0.05).until(lambda _: firefox.execute_script(f"return ({IS_IDLE})()"))
        return firefox.find_elements(By.CSS_SELECTOR, selector)

    firefox.get(server.address)
    shutil.copy(example.SCENARIO, server.folder)
    for role, path in (("schedule", example.SCHEDULE), ("terminal", example.TERMINAL)):
        find(f"#{role} input[type=file]")[0].send_keys(str(path))
    assert find(".ready")
    firefox.execute_script("addEventListener('error', event => window.trouble = event.message)")
    for view, title in VIEWS.items():
        find(f'.menu a[href="/{view}"]')[0].click()
        assert find("h1")[0].text == title
        assert not find(".problem, figure-panel:not([data-state=current])"), view
        assert len(find(".chart svg")) == len(find(".chart"))
    assert firefox.execute_script("return window.trouble") is None

    firefox.get(f"{server.address}/what-ifs?what_if=scenario.toml")
    find('[aria-label="Passengers, times the forecast"]')[0].send_keys(
        Keys.END, Keys.BACKSPACE * 4, "0.8", Keys.TAB
    )
    shown = find('[data-measure="passengers"] b')[0].text
    firefox.refresh()
    same = terminal.forecast(
        example.SCHEDULE, terminal=example.TERMINAL, scenario=server.folder / "scenario.toml", runs=5
    )
    assert shown == find('[data-measure="passengers"] b')[0].text == f"{same.summary['passengers']:,.0f}"
    assert "20% fewer passengers" in find(".headlines")[0].text

import pytest

from tests.service.conftest import _built, blank_charts, client, texts, warehouse  # noqa: F401
from tests.workbench.serving import PATIENCE, program


@pytest.fixture
def page():
    """A tab of Chromium. No page may complain, or ask for anything but its own service."""
    chromium = program("chromium", "chromium-browser")
    from playwright.sync_api import sync_playwright

    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[f"--disable-{each}" for each in quiet]
        )
        page, complaints, asked = browser.new_page(), [], []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("console", lambda message: "status of 400" in message.text or complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda request: asked.append(request.url))
        yield page
        browser.close()
    assert complaints == []
    assert all(url.startswith("http://127.0.0.1:") for url in asked)

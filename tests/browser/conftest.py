import os

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.bot import USER
from tests.web.conftest import console  # noqa: F401

expect.set_options(timeout=30_000)


@pytest.fixture
async def browse(console):  # noqa: F811
    """Gives a page on which someone has signed in. A script error, or a request to another host, fails the test."""
    if not (chromium := os.environ.get("CHROMIUM")):
        pytest.skip("`scripts/test-browser` runs these.")
    faults = []

    async def signed_in(user=USER, name="Ada", **options):
        page = await (await browser.new_context(base_url=console.url, **options)).new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(console.url) or faults.append(request.url))
        await page.goto(await console.link(user, name))
        await page.get_by_role("button", name="Sign in").press("Enter")
        await page.wait_for_url("**/chat/*")
        return page

    async with async_playwright() as playwright:
        # The browser can find no host but the console's.
        only_loopback = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = await playwright.chromium.launch(executable_path=chromium, args=only_loopback)
        yield signed_in
        await browser.close()
    assert not faults

import asyncio

import pytest
from playwright.async_api import expect

from tests.emulators.provider import Call, Hang, Say
from transom_web.console import live

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


async def send(page, text):
    await page.get_by_label("Message", exact=True).fill(text)
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Message", exact=True)).to_have_value("")


async def test_a_chat_by_keyboard_through_a_reload_and_a_restart(console, browse):
    bot = (await console.start()).bot
    page, gate = await browse(), asyncio.Event()
    box, posts = page.get_by_label("Message", exact=True), page.get_by_role("log")
    bot.provider.script(Hang("Once upon a **time** "), Say("Back again", gate=gate))

    await expect(box).to_be_focused()
    await send(page, "A story, please")
    await expect(page.locator("#draft strong")).to_have_text("time")
    await expect(page.locator("#chats [aria-current]")).to_have_text("A story, please")
    await page.reload()
    await expect(page.locator("#draft strong")).to_have_text("time")
    await page.get_by_role("button", name="Stop").click()
    await expect(posts).to_contain_text("Stopped")
    await expect(page.locator("#progress")).to_be_hidden()
    await expect(page.get_by_label("Context")).to_contain_text("Tool schemas")

    await page.keyboard.type("/thi")
    await page.keyboard.press("Tab")
    await page.keyboard.type("h")
    await expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["/think high"])
    await page.keyboard.press("Enter")
    await page.keyboard.press("Enter")
    await expect(posts).to_contain_text("Think: high")

    await bot.stop()
    await box.fill("Are you there?")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("not sent")
    await page.get_by_text("The connection is lost").wait_for()
    await console.start()
    await page.keyboard.press("Enter")
    gate.set()
    await expect(posts).to_contain_text("Back again")
    await expect(page.locator(".bubble")).to_have_text(["A story, please", "/think high", "Are you there?"])

    await page.get_by_label("Your account").click()
    await page.get_by_role("button", name="Sign out", exact=True).click()
    await expect(page.get_by_role("heading")).to_have_text("Sign in to go on")


async def test_an_upload_a_button_and_markdown_that_stays_harmless(console, browse, closed_url):
    bot = (await console.start()).bot
    page = await browse()
    hostile = f"![chart]({closed_url}/a.png) <img src={closed_url}/b.png onerror=\"document.title='ran'\">"
    bot.provider.script(Call(("remember", {"text": "The code is 1234"})), Say(f"{hostile}\n```python\nreturn 1\n```"))

    notes = {"name": "<b>notes.txt", "mimeType": "text/plain", "buffer": b"the code is 1234"}
    await page.get_by_label("Attach", exact=True).set_input_files(notes)
    await send(page, "Remember <i>this</i>")
    await page.get_by_role("button", name="Approve").click()
    await expect(page.get_by_role("link", name="Image: chart")).to_be_visible()
    await expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    await expect(page.locator("#posts .k")).to_have_text("return")
    await expect(page.get_by_role("link", name="<b>notes.txt")).to_be_visible()
    await expect(page.locator("#posts :is(img, b, i)")).to_have_count(0)
    assert "the code is 1234" in repr(bot.provider.requests[0])


async def test_on_a_phone_nothing_is_wider_than_the_screen(console, browse):
    bot = (await console.start()).bot
    page = await browse(**PHONE)
    long = "x" * 300
    bot.provider.script(Say(f"{long}\n```\n{long}\n```\n| a | b |\n|--|--|\n| {long} | 2 |"))
    await page.get_by_label("Message", exact=True).fill(long)
    await page.get_by_role("button", name="Send").tap()
    await expect(page.locator("#posts table")).to_be_visible()
    await page.get_by_role("button", name="Context").tap()
    await expect(page.get_by_label("Context").get_by_text("Tool schemas")).to_be_visible()
    await page.keyboard.press("Escape")

    too_wide = "[...document.querySelectorAll('html, #scroller')].some(each => each.scrollWidth > 360)"
    for link, path in {"Conversations": "/conversations", "xxx": "/conversations/*", "Open in Chat": "/chat/*"}.items():
        await page.get_by_role("link", name=link).first.tap()
        await page.wait_for_url(f"**{path}")
        assert not await page.evaluate(too_wide), page.url


async def test_a_page_past_the_cap_says_so_until_another_is_closed(console, browse, monkeypatch):
    monkeypatch.setattr(live, "STREAMS_FOR_ONE_PERSON", 1)
    await console.start()
    first = await browse()
    await send(first, "hello")
    await expect(first.get_by_role("log")).to_contain_text("re: hello")
    second = await first.context.new_page()
    await second.goto(first.url)
    await expect(second.get_by_text("too many chats open")).to_be_visible()
    await first.close()
    await expect(second.get_by_text("too many chats open")).to_be_hidden()

import re

from tests.support.console import Console


async def test_web_needs_no_config_and_prints_the_owners_link(processes, provider):
    async with Console(None) as console:
        env = {"TRANSOM_HTTP__LISTEN": console.listen, "OPENAI_API_KEY": provider.key}
        process = await processes.start("web", env=env | {"OPENAI_API_BASE": f"{provider.url}/v1"})
        await process.logged("Connected to web")
        owner = await console.stranger()
        page = await owner.post(re.search(rf"{console.url}(/sign-in/\S+)", process.log)[1])
        assert "What can I help with?" in page.text
        assert "an admin" in await owner.ask("/whoami")


async def test_console_prints_a_link_and_signs_someone_out(bot, transom):
    async with Console(bot) as console:
        await console.start()
        owner = await console.stranger()
        assert (await owner.post((await transom("console")).out.strip().removeprefix(console.url))).status == 200
        assert (await transom("console", "--sign-out", "terminal:owner")).out == "Ended 1 session.\n"
        assert (await owner.get("/")).status == 401

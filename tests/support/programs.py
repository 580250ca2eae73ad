"""A `Bot` with its API on, and the clients that call it."""

from contextlib import AsyncExitStack

import aiohttp
import openai

from tests.support.bot import USER
from tests.support.servers import free_port
from tests.support.waiting import until
from transom.identity import keys
from transom.identity.people import Account


class Programs(AsyncExitStack):
    def __init__(self, bot):
        super().__init__()
        self.bot = bot
        self.provider = bot.provider
        self.listen = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.listen}"

    async def start(self, http=None, **changes):
        await self.bot.start(http={"listen": self.listen, "api": True} | (http or {}), **changes)
        connector = aiohttp.TCPConnector(force_close=True)
        self.http = await self.enter_async_context(aiohttp.ClientSession(self.url, connector=connector))

        async def ready():
            async with self.http.get("/readyz") as response:
                return response.status == 200

        await until(ready)
        return self

    async def key(self, user=USER):
        person = Account(self.bot.chat.name, self.bot.chat.user_id(user))
        return (await self.bot.store.write(keys.create, person))[1]

    async def client(self, user=USER, key=None):
        client = openai.AsyncOpenAI(base_url=f"{self.url}/v1", api_key=key or await self.key(user), max_retries=0)
        return await self.enter_async_context(client)

    async def post(self, path, **options):
        """The status, the JSON and the headers."""
        async with self.http.post(path, **options) as response:
            return response.status, await response.json(), response.headers

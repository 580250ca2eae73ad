import pytest

from tests.support.console import Console


@pytest.fixture
async def console(bot):
    """The bot with its console on, and not yet started."""
    async with Console(bot) as made:
        yield made

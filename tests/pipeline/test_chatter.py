"""A chat's waiting messages share a transaction."""

from unittest import mock

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.slack import SlackEmulator
from tests.emulators.telegram import TelegramEmulator
from tests.support.bot import OTHER, bot_on
from transom.conversations import conversations
from transom.events import GAP
from transom_gateway.intake import Intake


@pytest.mark.parametrize("emulator", [TelegramEmulator, DiscordEmulator, SlackEmulator])
async def test_a_flood_is_stored_in_order_in_batches_and_a_bad_message_costs_only_itself(
    tmp_path, provider, emulator, database_url
):
    def overhear(tx, id, remarks, store=conversations.overhear):
        store(tx, id, remarks)
        assert all(remark.text != "note 50" for remark, _ in remarks)

    async with bot_on(tmp_path, emulator, provider) as bot:
        await bot.start(database_url=database_url)
        group = bot.chat.group(1)
        with (
            mock.patch.object(Intake, "take_all", autospec=True, side_effect=Intake.take_all) as take_all,
            mock.patch.object(conversations, "overhear", overhear),
        ):
            for number in range(60):
                await bot.say(f"note {number}", OTHER, group, mention=False)
            await bot.ask("/status", at=group)
        assert take_all.call_count < 30
        heard = await bot.store.read(conversations.overheard, await bot.view(group))
        assert [remark.text for remark in heard if remark != GAP] == [
            f"note {number}" for number in range(9, 60) if number != 50
        ]

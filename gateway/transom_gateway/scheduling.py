"""Turns that a clock starts: reminders, the heartbeat, and approvals that have run out."""

import logging
from dataclasses import replace
from datetime import datetime
from datetime import time as clock
from zoneinfo import ZoneInfo

from transom.config import Config
from transom.cron import next_time
from transom.events import Address, Event, Sender, person_id
from transom.options import Options
from transom.people import HEARTBEAT, Person, may_use
from transom.store import Store, Tx, approvals, conversations, cooldowns, inbox, reminders
from transom.store.reminders import Reminder
from transom.turns import Conversation
from transom_gateway.access import Access
from transom_gateway.directory import Directory

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(
        self, config: Config, store: Store, access: Access, place: str, directory: Directory | None = None
    ) -> None:
        self._config = config
        self._store = store
        self._access = access
        self._place = place
        self._directory = directory
        self._beaten = -1
        target = Address(*config.heartbeat.deliver_to.split(":", 2)) if config.heartbeat.deliver_to else None
        self._heartbeat_to = target if target and target.is_in(place) and config.heartbeat.enabled else None

    async def tick(self, now: float) -> list[int]:
        """Queue what is due, and return the conversations that a worker should look at."""
        woken = []
        if await self._store.read(reminders.any_due, [self._place], now):
            for reminder in await self._store.write(reminders.due, [self._place], now):
                if self._directory:
                    await self._directory.refresh(reminder.inbound.event.sender.id)
                await self._store.write(self._fire, reminder, now)
                woken.append(reminder.conversation)
        for approval in await self._store.read(approvals.overdue, [self._place]):
            await self._store.write(approvals.decide, approval, "expired")
            woken.append(approval.conversation)
        heartbeat = self._config.heartbeat
        beat = int(now // (heartbeat.interval_minutes * 60))
        if self._heartbeat_to and beat > self._beaten:
            local = datetime.fromtimestamp(now, ZoneInfo(self._config.agents.defaults.timezone)).time()
            if is_active(heartbeat.active_hours, local):
                queued = await self._store.write(self._beat, self._heartbeat_to, beat, now)
                if queued is not None:
                    woken += queued
                    self._beaten = beat
        return woken

    def _fire(self, tx: Tx, reminder: Reminder, now: float) -> None:
        """Moving the reminder on and queueing its turn are one step, so it fires once. Missed times fire as one."""
        conversations.lock(tx, reminder.conversation)
        here, inbound = conversations.get(tx, reminder.conversation), reminder.inbound
        event = replace(inbound.event, id=f"{reminder.prefix}{reminder.due_at:.0f}", address=here.address)
        person = self._access.person(tx, event)
        allowed = self._access.admits(person, event)
        if person.unverified and not allowed:  # It stays due: an outage must not cancel it.
            return
        again = next_time(reminder.cron, inbound.options.timezone, now) if reminder.cron and allowed else None
        if not (reminders.advance(tx, reminder, again) and allowed):
            return
        if not (inbox.seen(tx, event) or reminders.is_waiting(tx, reminder)):
            options = self._still_allowed(person, inbound.options, event, here)
            due = self._access.inbound(person, replace(event, sent_at=now), options, "reminder")
            inbox.add(tx, here, due, "waiting")

    def _still_allowed(self, person: Person, options: Options, event: Event, here: Conversation) -> Options:
        """A reminder's owner may have lost the right to its profile since it was set."""
        if may_use(person, here.room, self._config.profile_resource(options.profile)):
            return options
        return replace(options, profile=self._access.group(event).profile or self._config.default_profile)

    def _beat(self, tx: Tx, address: Address, beat: int, now: float) -> list[int] | None:
        """None while messages are waiting in that chat, so that the beat comes later."""
        if (here := conversations.find(tx, address)) is None:
            log.warning("heartbeat.deliver_to is %s, where nobody has written to the bot yet.", address.key)
            return []
        conversations.lock(tx, here.id)
        user = here.scope.removeprefix(person_id(address.platform, "")) if here.direct else HEARTBEAT
        event = Event(
            f"!heartbeat-{beat}", address, Sender(user, "Heartbeat"), "", now, here.direct, groups=here.groups
        )
        person = self._access.person(tx, event)
        if not self._access.admits(person, event):
            log.warning("No heartbeat: %s is not allowed. If its whole server is, write there once.", address.key)
            return []
        if inbox.seen(tx, event) or cooldowns.running(tx, "heartbeat"):
            return []
        if inbox.depth(tx, here.id).waiting:
            return None
        config = self._config
        options = Options(config.heartbeat.profile or config.default_profile, timezone=config.agents.defaults.timezone)
        inbox.add(tx, here, self._access.inbound(person, event, options, "heartbeat"), "waiting")
        return [here.id]


def is_active(hours: str | None, now: clock) -> bool:
    """`hours` is like `08:00-22:00`, and may run past midnight."""
    if not hours:
        return True
    start, end = (int(edge.split(":")[0]) * 60 + int(edge.split(":")[1]) for edge in hours.split("-"))
    minute = now.hour * 60 + now.minute
    return start <= minute < end if start < end else minute >= start or minute < end

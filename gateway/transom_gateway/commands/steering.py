"""Commands that steer the conversation: starting afresh, stopping, asking again, approving and reminders."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from transom.errors import Refused
from transom.markdown import escape
from transom.people import FOR_ADMINS
from transom.store import Tx, approvals, conversations, inbox, ledgers, reminders
from transom.text import excerpt
from transom.turns import Inbound
from transom_gateway.commands.call import Call, Response


def new(tx: Tx, call: Call) -> Response:
    last = next(iter(ledgers.recent(tx, call.conversation)), None)
    conversations.start_session(tx, call.conversation.id)
    size = f" The last request had {last.size:,} tokens." if last else ""
    return Response(f"Started a new conversation.{size} Settings and /memory carry over.")


def reset(tx: Tx, call: Call) -> Response:
    conversations.start_session(tx, call.conversation.id)
    call.settings.clear(tx)
    return Response("Started a new conversation with the default settings. /memory carries over.")


def stop(tx: Tx, call: Call) -> Response:
    here, stops_anyone = call.conversation.id, call.may_use(FOR_ADMINS)
    stopped = inbox.stop(tx, here, person=None if stops_anyone else call.event.person)
    if stopped:
        return Response("Stopped." if stopped == 1 else f"Stopped, and {stopped} messages go unanswered.", wakes=True)
    others = inbox.depth(tx, here) and not (call.event.direct or stops_anyone)
    return Response("Only its sender or an admin can stop that turn." if others else "Nothing is running.")


def retry(tx: Tx, call: Call) -> Inbound:
    return replace(call.saying(""), purpose="retry")


def skill(tx: Tx, call: Call) -> Inbound:
    if not (words := call.argument.split(None, 1)):
        raise Refused("Name the skill: `/skill <name> [input]`. /skills lists them.")
    return replace(call.saying("".join(words[1:])), skill=words[0])


def approve(tx: Tx, call: Call) -> Response:
    return _decide(tx, call, "approved")


def deny(tx: Tx, call: Call) -> Response:
    return _decide(tx, call, "denied")


def _decide(tx: Tx, call: Call, verdict: approvals.State) -> Response:
    approval = approvals.pending(tx, call.conversation.id)
    # The number on a button keeps a press on an old request from approving a newer one.
    if approval is None or call.argument.lstrip("#") not in ("", str(approval.id)):
        raise Refused("That command is not waiting for approval here. It may have been decided, or have expired.")
    approvals.decide(tx, approval, verdict)
    return Response(f"{verdict.capitalize()}.", wakes=True)


def schedules(tx: Tx, call: Call) -> Response:
    found = reminders.of(tx, call.conversation.id)
    match call.argument.lower().split():
        case []:
            lines = [_describe(reminder) for reminder in found]
            if not lines:
                return Response('No reminders here. Ask for one: "remind me at 9 tomorrow to call the bank".')
            return Response("\n".join([*lines, "", "Cancel one with `/schedules cancel <number>`."]))
        case ["cancel", which]:
            chosen = [reminder for reminder in found if which.lstrip("#") in ("all", str(reminder.id))]
            if not chosen:
                raise Refused("There is no such reminder here. /schedules lists them.")
            if any(reminder.inbound.event.person != call.event.person for reminder in chosen):
                call.require_admin("cancel someone else's reminder")
            for reminder in chosen:
                reminders.advance(tx, reminder, None)
            return Response("\n".join(["Cancelled:", *map(_describe, chosen)]))
    raise Refused("Use `/schedules`, `/schedules cancel <number>` or `/schedules cancel all`.")


def _describe(reminder: reminders.Reminder) -> str:
    due = datetime.fromtimestamp(reminder.due_at, ZoneInfo(reminder.inbound.options.timezone))
    repeats = f", then `{reminder.cron}`" if reminder.cron else ""
    return (
        f"- **#{reminder.id}** {due:%a %d %b %Y %H:%M %Z}{repeats}: {escape(excerpt(reminder.inbound.event.text, 80))}"
    )

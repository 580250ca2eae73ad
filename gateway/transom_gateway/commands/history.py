"""Commands over what the model keeps of a long conversation: its summary and its pins."""

from dataclasses import replace

from transom.conversations import conversations, transcript
from transom.db.store import Tx
from transom.errors import Refused
from transom.markdown import escape
from transom.turns.records import Inbound
from transom_gateway.commands.call import Call, Response

MAX_PINS = 30
MAX_PIN_CHARS = 1000


def compact(tx: Tx, call: Call) -> Response | Inbound:
    action = call.argument.lower()
    if action not in ("show", "undo"):
        return replace(call.saying(call.argument), purpose="compact")
    if (summary := transcript.summary(tx, call.view)) is None:
        raise Refused("Nothing has been compacted here. /compact does it now.")
    if action == "show":
        return Response(f"**Summary** ({summary.tokens:,} tokens)\n\n{summary.text}")
    transcript.undo_summary(tx, call.view)
    conversations.set_stale(tx, call.conversation.id)
    return Response("Undone: those messages are back, word for word. /context shows the size.")


def pin(tx: Tx, call: Call) -> Response:
    pinned = transcript.pins(tx, call.view)
    if not call.argument:
        raise Refused("Say what to keep: `/pin the locker code is 4417`.")
    if len(call.argument) > MAX_PIN_CHARS:
        raise Refused(f"A pin holds up to {MAX_PIN_CHARS:,} characters. Shorten it, or pin it in parts.")
    if len(pinned) >= MAX_PINS:
        raise Refused(f"There are {MAX_PINS} pins already. /unpin one first.")
    transcript.pin(tx, call.view, call.argument, profile=call.inbound.options.profile, person=call.inbound.asker)
    conversations.set_stale(tx, call.conversation.id)
    return Response(f"Pinned as number {len(pinned) + 1}. It stays word for word until /unpin or /new.")


def pins(tx: Tx, call: Call) -> Response:
    lines = [f"{number}. {escape(pin.text)}" for number, pin in enumerate(transcript.pins(tx, call.view), 1)]
    if in_threads := transcript.pins_in_threads(tx, call.conversation, call.view):
        lines += ["", "**In threads**, where each is kept and can be unpinned:"]
        lines += [f"- {escape(pin.text)}" for pin in in_threads]
    return Response(
        "\n".join(lines).strip() or "Nothing is pinned. `/pin <text>` keeps a fact through every compaction."
    )


def unpin(tx: Tx, call: Call) -> Response:
    pinned, wanted = transcript.pins(tx, call.view), call.argument.casefold()
    if wanted == "all" or (not wanted and len(pinned) == 1):
        chosen = pinned
    elif wanted.isdecimal() and len(wanted) < 3:
        chosen = [pin for number, pin in enumerate(pinned, 1) if number == int(wanted)]
    else:
        chosen = [pin for pin in pinned if wanted and wanted in pin.text.casefold()]
    if not chosen:
        raise Refused("Name a pin by its number in /pins or by some of its words, or say `/unpin all`.")
    may_remove = call.viewer.may_manage_room or all(call.viewer.may_manage(pin.person) for pin in chosen)
    call.require(may_remove, "remove someone else's pin")
    transcript.unpin(tx, [pin.id for pin in chosen])
    conversations.set_stale(tx, call.conversation.id)
    return Response("\n".join(["Unpinned:", *(f"- {escape(pin.text)}" for pin in chosen)]))

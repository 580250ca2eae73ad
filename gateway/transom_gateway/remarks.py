"""Messages as they are kept outside the transcript: overheard, and in channel memory."""

from dataclasses import replace

from transom.events import Address, Event, Remark, credit
from transom.store import Tx, channels, conversations, requests
from transom.store.channels import Said
from transom.turns import Conversation


def as_remark(event: Event) -> Remark:
    """What the model is later told of a message that was not for it."""
    sent = [*(attachment.name for attachment in event.attachments), *filter(None, [event.unreadable])]
    notes = [credit(event.forwarded_from)] if event.forwarded else []
    text = " ".join([*notes, *(f"[sent {name}]" for name in sent), event.text]).strip()
    return Remark(event.id, event.sender.name, text, attachments=event.attachments, user=event.sender.id)


def remember(tx: Tx, here: Conversation, event: Event, days: int, profile: str = "") -> None:
    """Add a message to its channel's memory, if that is on. A question has the `profile` that it was put to."""
    if not days or event.synthetic or not (text := as_remark(event).text):
        return
    address = event.address
    top = address if event.private_thread else replace(address, thread="")
    channel = channels.switch_on(tx, here.scope, top, event.groups, days)
    # A question that opens a thread lies in the channel.
    thread = "" if address.thread == event.id else address.thread
    speaker, outside = channels.speaker(event.sender.name), event.sender.is_bot or event.forwarded
    said = Said(address.chat, thread, event.id, event.person, speaker, text, event.sent_at, outside)
    if profile:
        said = replace(said, conversation=here.id, session=here.session, profile=profile)
    channels.add(tx, channel, said)


def reword(tx: Tx, address: Address, remark: Remark) -> None:
    """Replace a message's text wherever it is kept. Kept requests lose the old one."""
    conversations.reword_overheard(tx, address, remark)
    requests.forget_quoted(tx, address, [remark.id])
    channels.reword(tx, address, remark.id, remark.text)


def forget(tx: Tx, address: Address, message_id: str) -> None:
    conversations.forget_overheard(tx, address, [message_id])
    requests.forget_quoted(tx, address, [message_id])
    channels.remove(tx, address, message_id)


def forget_all(tx: Tx, address: Address) -> bool:
    """For a thread or a chat that was deleted. Return whether there may be more to do."""
    requests.forget_quoted(tx, address, conversations.drop_overheard(tx, address))
    return channels.remove_all(tx, address)

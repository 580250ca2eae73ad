"""Messages that were not for the bot."""

from transom.events import Event, Remark, credit


def as_remark(event: Event) -> Remark:
    """What the model is later told of a message that was not for it."""
    sent = [*(attachment.name for attachment in event.attachments), *filter(None, [event.unreadable])]
    notes = [credit(event.forwarded_from)] if event.forwarded else []
    text = " ".join([*notes, *(f"[sent {name}]" for name in sent), event.text]).strip()
    return Remark(event.id, event.sender.name, text, attachments=event.attachments, user=event.sender.id)

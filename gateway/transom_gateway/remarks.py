"""Events and remarks, made fit to store."""

from dataclasses import replace

from transom.events import Attachment, Event, Remark
from transom.text import storable


def as_remark(event: Event) -> Remark:
    """What the model is later told of a message that was not for it."""
    sent = [*(attachment.name for attachment in event.attachments), *filter(None, [event.unreadable])]
    notes = [f"[forwarded from {event.forwarded_from or 'someone'}]"] if event.forwarded else []
    text = " ".join([*notes, *(f"[sent {name}]" for name in sent), event.text]).strip()
    return Remark(event.id, event.sender.name, text, attachments=event.attachments, user=event.sender.id)


def storable_event(event: Event) -> Event:
    return replace(
        event,
        text=storable(event.text),
        sender=replace(event.sender, name=storable(event.sender.name)),
        forwarded_from=storable(event.forwarded_from),
        quoted=event.quoted and storable_remark(event.quoted),
        attachments=_storable_files(event.attachments),
    )


def storable_remark(remark: Remark) -> Remark:
    files = _storable_files(remark.attachments)
    return replace(remark, speaker=storable(remark.speaker), text=storable(remark.text), attachments=files)


def _storable_files(attachments: tuple[Attachment, ...]) -> tuple[Attachment, ...]:
    return tuple(replace(each, name=storable(each.name)) for each in attachments)

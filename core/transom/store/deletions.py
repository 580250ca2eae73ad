"""A question that was deleted on its platform. Its turn stays in the transcript, and every copy of it goes."""

from collections.abc import Collection

from sqlalchemy import func, select, update

from transom.kept import KeptPart
from transom.store import conversations, requests, schema, transcript
from transom.store.database import Tx
from transom.transcript import View

_m, _s = schema.messages.c, schema.summaries.c


def forget(tx: Tx, view: View, turns: Collection[int]) -> None:
    """Take the turns that asked it out of the context, the summaries and the kept requests."""
    in_session = (_m.conversation == view.conversation, _m.session == view.session)
    stored_at = dict(tx.execute(select(_m.id, _m.at).where(*in_session, _m.turn.in_(turns))).all())
    if not stored_at:  # No worker had recorded it, and so none had sent it.
        return
    for turn in turns:
        transcript.retract(tx, view.conversation, turn)
    conversations.set_stale(tx, view.conversation)

    first = min(stored_at)
    covering = (_s.conversation == view.conversation, _s.session == view.session, _s.through >= first)
    summarised_at = tx.scalar(select(func.min(_s.at)).where(*covering))
    tx.execute(update(schema.summaries).where(*covering).values(undone=True))

    later = transcript.messages(tx, view, after=first)
    stored_at |= {each.id: each.at for each in transcript.drop_results(tx, later, "recall")}
    times, recalled_as = set(stored_at.values()), tuple(f" ({id})" for id in stored_at)

    def is_a_copy(part: KeptPart) -> bool:
        if part.message:
            return part.at in times
        return part.entry.kind in ("recalled", "shared") and part.entry.label.endswith(recalled_as)

    requests.forget_turns(tx, view, turns, is_a_copy, summarised_at)

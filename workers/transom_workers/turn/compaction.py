"""The turn that answers `/compact`."""

from transom.conversations import conversations
from transom.db.store import StoreUnavailable
from transom.errors import Refused, TransomError
from transom_workers.context.builder import Builder
from transom_workers.context.compression import Compressor
from transom_workers.context.cut import plan_cut
from transom_workers.models import Models
from transom_workers.turn.durable import DurableTurn


async def compaction(models: Models, builder: Builder, compressor: Compressor, run: DurableTurn) -> None:
    requester, keep = run.journal.requester, compressor.keep_recent
    model = models.get(requester.caller.profile)
    cut = plan_cut(await builder.preview(requester, model), keep)
    if not cut.messages:
        await run.say(f"Nothing to compact: the last {keep} messages always stay, of {cut.before:,} tokens in all.")
        return
    try:
        await compressor.compress(compressor.job(requester.caller, model, cut.through, requester.inbound.event.text))
    except StoreUnavailable:
        raise
    except TransomError as error:
        raise Refused(f"Compacting failed, and nothing was changed. {error}") from None
    await run.journal.write(lambda tx: conversations.set_stale(tx, requester.conversation.id))
    after = await builder.preview(requester, model)
    await run.say(
        f"Compacted {cut.messages:,} messages: {cut.before:,} → {after.estimate:,} tokens. "
        "`/compact show` prints the summary, and `/compact undo` takes it back."
    )

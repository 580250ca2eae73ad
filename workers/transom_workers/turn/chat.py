"""The turn that answers a message, a reminder or `/retry`."""

import re

from transom.conversations import marks
from transom.conversations.messages import Message
from transom.db.store import Tx
from transom.errors import TransomError
from transom.turns.records import Turn
from transom_workers import citations
from transom_workers.agent.loop import Agent
from transom_workers.agent.tool_calls import ApprovalNeeded
from transom_workers.turn import results, wording
from transom_workers.turn.durable import DurableTurn
from transom_workers.turn.journal import Journal
from transom_workers.turn.requests import ChatRequests
from transom_workers.turn.rights import RightLost
from transom_workers.turn.streaming import DraftStream
from transom_workers.turn.user_input import UserInput

_REPEAT_NOTICE_SECONDS = 6 * 3600
_FIGURES = re.compile(r"\d[\d,]*")


async def chat(user: UserInput, agent: Agent, requests: ChatRequests, drafts: DraftStream, run: DurableTurn) -> None:
    with drafts.publishing():
        await user.begin()
        outcome = await agent.run(between_steps=user.steer, on_progress=drafts.stepped)
    if isinstance(outcome, ApprovalNeeded):
        await run.park(outcome, [*user.notices, *wording.unread_files(run.journal.messages)])
        return

    turn, last = run.journal.turn, outcome.steps[-1]
    summary_job, size_notices = await requests.look_ahead(last)
    notices = [*user.notices, *wording.answer_notices(last, turn.lead.options, user.usual_efforts), *size_notices]
    compaction = "done before this answer" if requests.compacted else "starts now" if summary_job else ""
    cited = run.journal.cited(last.answer.message)

    def reply(tx: Tx) -> str:
        news = [notice for notice in notices if _is_news(tx, turn, notice)]
        return wording.answer(turn, outcome, run.journal.unposted, news, compaction, cited)

    result = results.answered(turn, outcome, run.journal.unposted, notices, cited)
    await run.answer(last, reply, wording.source_buttons(turn, cited), result)
    if summary_job:
        requests.compressor.start(summary_job)


def failure_reply(journal: Journal, user: UserInput, tx: Tx, error: TransomError) -> str:
    if isinstance(error, RightLost):  # What the model has written so far is no longer theirs to be told.
        return "" if journal.turn.lead.purpose == "reminder" else wording.failure(error)
    reminder = wording.bare_reminder(journal.turn.lead)
    said = [reminder] if reminder else journal.unposted
    notices, offered = [*user.notices, *wording.unread_files(journal.messages)], journal.caller.numbering.sources
    if journal.partial:
        said, notices = [*said, journal.partial], [*notices, wording.INCOMPLETE]
    if offered:
        said = [citations.unlinked(each) for each in said]
    cited = citations.citing(Message("assistant", "\n\n".join(said)), offered).sources
    return wording.failure(error, said, notices, cited)


def _is_news(tx: Tx, turn: Turn, notice: wording.Notice) -> bool:
    if not notice.standing:
        return True
    subject = f"{turn.session}:{_FIGURES.sub('', notice.text)[:60]}"
    return marks.is_first(tx, turn.conversation.id, "notice", subject, _REPEAT_NOTICE_SECONDS)

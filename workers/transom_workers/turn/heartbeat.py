"""The turn that nobody asked for: it sees no history, speaks only with news, and gives up on a broken key."""

from transom.conversations.messages import Message
from transom.db import cooldowns
from transom.db.store import Tx
from transom.errors import ConfigError, TransomError
from transom.logs import redact
from transom.markdown import escape
from transom_workers.agent.loop import Agent
from transom_workers.agent.tool_calls import ApprovalNeeded
from transom_workers.turn import wording
from transom_workers.turn.durable import DurableTurn
from transom_workers.workspace import Workspace

SESSION = 0
"""Heartbeats are journalled apart from the conversation that they report to."""

_QUIET = "HEARTBEAT_OK"
_PROMPT = f"[Heartbeat] Do the tasks in HEARTBEAT.md now. If nothing needs the user's attention, reply only {_QUIET}."
_MAX_FAILURES = 3
_PAUSE_HOURS = cooldowns.PAUSE_SECONDS["heartbeat"] // 3600


async def heartbeat(workspace: Workspace, agent: Agent, run: DurableTurn) -> None:
    if not workspace.heartbeat_tasks():
        await run.say("")
        return
    journal = run.journal
    await journal.load(window=None)
    if not journal.messages:
        await journal.add(Message("user", _PROMPT))
    outcome = await agent.run()
    if isinstance(outcome, ApprovalNeeded):
        await run.park(outcome)
        return
    answer = outcome.steps[-1].answer.message
    text = answer.text
    buttons = () if _is_quiet(text) else wording.source_buttons(journal.turn, answer.sources)

    def report(tx: Tx) -> str:
        cooldowns.clear(tx, "heartbeat", "")
        if _is_quiet(text):
            return ""
        # It also joins the conversation, so that the user can reply to it.
        said = Message("assistant", text, sources=answer.sources, provenance=answer.provenance)
        journal.append(tx, said, journal.turn.session)
        return wording.compose([text], list(wording.missing_parts(outcome.steps[-1])), cited=answer.sources)

    await run.answer(outcome.steps[-1], report, buttons)


def failure_reply(tx: Tx, error: TransomError) -> str:
    """Count the failures that only the operator can mend, and speak up when they pause the heartbeat."""
    if not isinstance(error, ConfigError):
        return ""
    count = cooldowns.count_failure(tx, "heartbeat", "")
    if count < _MAX_FAILURES:
        return ""
    cooldowns.start(tx, "heartbeat", "", _PAUSE_HOURS * 3600)
    cause = redact(str(error))
    return escape(f"The heartbeat failed {count} times in a row, and is paused for {_PAUSE_HOURS} hours. {cause}")


def _is_quiet(answer: str) -> bool:
    text = answer.strip(" \n*_`.!")
    return not text or text.startswith(_QUIET) or text.endswith(_QUIET)

"""Seeing a claimed turn through. However it ends, the transcript, the reply and the release are one transaction."""

import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from transom import metrics
from transom.adapter import Button
from transom.broker import Broker, Ready
from transom.conversations import marks, transcript
from transom.conversations.messages import Message
from transom.db.store import StoreUnavailable, Tx
from transom.errors import Forbidden, Refused, TransomError
from transom.identity import audit
from transom.knowledge import channels
from transom.logs import redact
from transom.programs import Result
from transom.turns import approvals, claims, inbox, outbox, prefixes
from transom.turns.records import hook_refusal, reply_to
from transom_workers import citations, tokens
from transom_workers.agent.loop import Step
from transom_workers.agent.tool_calls import ApprovalNeeded, open_calls
from transom_workers.budget import OverBudget
from transom_workers.turn import results, wording
from transom_workers.turn.journal import UNKNOWN_OUTCOME, Journal
from transom_workers.turn.user_input import unread

log = logging.getLogger(__name__)

BROKEN = "Something went wrong on my side. The log has the cause, under turn {}."

ReplyText = Callable[[Tx], str]
"""Runs inside the turn's last transaction. An empty reply posts nothing, and takes down any draft."""


@dataclass(frozen=True, slots=True)
class DurableTurn:
    journal: Journal
    broker: Broker
    work: Callable[["DurableTurn"], Awaitable[None]]
    """What this kind of turn does. It ends by calling `answer`, `say` or `park`."""
    failure_reply: Callable[[Tx, TransomError], str] = lambda tx, error: wording.failure(error)
    log_answers: bool = False

    async def run(self) -> None:
        """End the turn with an answer or a visible failure. Only a lost lease or database leaves it open."""
        try:
            await self.work(self)
        except (StoreUnavailable, claims.LeaseLost):
            raise
        except TransomError as error:
            await self.fail(error)
        except Exception:
            log.exception("The turn failed.")
            await self.fail(results.Broken(BROKEN.format(self.journal.turn.id)))

    async def answer(
        self, step: Step, reply: ReplyText, buttons: tuple[Button, ...] = (), result: Result | None = None
    ) -> None:
        size = await tokens.weigh_aside(step.answer.message)

        def write(tx: Tx) -> str:
            self.journal.settle(tx, step)
            self.journal.append(tx, step.answer.message, size=size)
            return reply(tx)

        await self._commit("done", write, buttons=buttons, result=result)
        if self.log_answers:
            log.info("The answer: %s", step.answer.message.text)

    async def say(self, text: str) -> None:
        """A reply that no model wrote, and that stays out of the history."""
        await self._commit("done", lambda _: text)

    async def park(self, needed: ApprovalNeeded, notices: Sequence[wording.Notice] = ()) -> None:
        """Ask for an approval, and let go until there is a verdict."""
        turn = self.journal.turn
        text = wording.approval_request(turn.lead, needed, self.journal.unposted, notices)

        def write(tx: Tx) -> None:
            number = approvals.request(tx, turn.conversation.id, turn.id, needed.key, needed.seconds)
            buttons = (Button("Approve", f"/approve {number}"), Button("Deny", f"/deny {number}"))
            outbox.add(tx, turn.conversation.id, reply_to(turn.lead.event, text, buttons=buttons), turn.id)
            claims.park(tx, turn)

        await self.journal.write(write)
        await self.broker.publish(Ready(turn.conversation.destination))

    async def fail(self, error: TransomError) -> None:
        turn, cause = self.journal.turn, redact(str(error))
        log.warning("The turn failed: %s", cause)
        event = turn.lead.event
        is_hook = turn.lead.is_from_hook
        # What was refused once would be refused in every later request. But a budget comes back, and the steps
        # taken before it ran out have had their effects.
        out_of_budget_midway = isinstance(error, OverBudget) and self.journal.steps

        def write(tx: Tx) -> str:
            self._complete_transcript(tx)
            if isinstance(error, Forbidden):
                audit.record_event(tx, "refused", turn.lead.event, detail=error.reason)
            if isinstance(error, Refused) and not out_of_budget_midway:
                transcript.retract(tx, turn.conversation.id, turn.id)
            elif self.journal.partial and self.journal.messages:
                partial = Message("assistant", self.journal.partial, provenance=self.journal.provenance.bounded())
                self.journal.append(tx, citations.citing(partial, self.journal.caller.numbering.sources))
            if is_hook and isinstance(error, Forbidden) and not isinstance(error, OverBudget):
                is_news = marks.is_first_refusal(tx, turn.conversation.id, event.person)
                return hook_refusal(event, cause) if is_news else ""
            return self.failure_reply(tx, error)

        # A retry that was refused would be refused again, if only because there is nothing to retry.
        retryable = turn.lead.purpose == "message" or (turn.lead.purpose == "retry" and not isinstance(error, Refused))
        await self._commit(
            "failed", write, cause, retryable=retryable and not is_hook, result=results.failed(turn, error)
        )

    async def stop(self) -> None:
        """The gateway has told the user already."""

        def write(tx: Tx) -> str:
            self._complete_transcript(tx)
            return wording.bare_reminder(self.journal.turn.lead)

        await self._commit("stopped", write)

    def _complete_transcript(self, tx: Tx) -> None:
        """Even without an answer, what the user wrote is in the transcript, and every tool call has a result."""
        journal, turn = self.journal, self.journal.turn
        written = transcript.of_turn(tx, journal.caller.view, turn.id)
        if not written and turn.lead.purpose == "message":
            provenance = journal.tracer.of_question_in(tx, turn.messages)
            journal.append(tx, replace(unread(turn.messages), provenance=provenance))
        for each in open_calls(written):
            journal.append(tx, Message("tool", UNKNOWN_OUTCOME, call_id=each.call.id))

    async def _commit(
        self,
        outcome: inbox.Outcome,
        reply: ReplyText,
        error: str = "",
        *,
        retryable: bool = False,
        buttons: tuple[Button, ...] = (),
        result: Result | None = None,
    ) -> None:
        turn = self.journal.turn

        def write(tx: Tx) -> bool:
            if self.journal.prefix or outcome != "done":  # A turn that is stopped may not have loaded its prefix.
                prefixes.remove(tx, turn)
            if turn.lead.channel_memory:
                transcript.drop_results(tx, transcript.of_turn(tx, self.journal.caller.view, turn.id), channels.TOOL)
            if turn.lead.event.program and turn.lead.event.program.history:
                transcript.drop_brought_history(tx, turn.conversation.id)
            said = reply_to(turn.messages[-1].event, reply(tx), buttons=buttons)
            said = replace(said, mention=wording.mentioned(turn.lead), retryable=retryable)
            if said.result and result:  # A program is waiting, and gets more than the reply's text.
                said = replace(said, result=result)
            outbox.add(tx, turn.conversation.id, said, turn.id)
            return claims.finish(tx, turn, outcome, error)

        more_waiting = await self.journal.write(write)
        self.journal.outcome = outcome
        await self.broker.publish(Ready(turn.conversation.destination))
        if more_waiting:  # To the back of the queue, so that a flood here does not starve the others.
            await self.broker.enqueue(turn.conversation.id)
        metrics.turns.labels(outcome).inc()
        log.info("Turn %s after %.2f s.", outcome, time.time() - turn.received_at)

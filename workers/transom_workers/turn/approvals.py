"""Whether a tool call may run: some wait for approval, and one that a dead worker may have run is not repeated."""

import json
from collections.abc import Mapping
from typing import Any

from transom.config.schema import Tools
from transom.db.store import Store, Tx
from transom.identity import audit
from transom.turns import approvals
from transom_workers.agent.tool_calls import ApprovalNeeded, OpenCall
from transom_workers.tools import Output, Tool
from transom_workers.tools.base import spelled_out
from transom_workers.turn.journal import UNKNOWN_OUTCOME, Journal

_NOT_RUN = {
    "denied": Output.error("this call was denied. It was not run."),
    "expired": Output.error("nobody approved this call in time. It was not run."),
    "started": Output(UNKNOWN_OUTCOME),
}
_NOBODY_TO_ASK = Output.error("this call needs approval, and nobody is here to give it. It was not run.")
_NOBODY_TO_TAP = Output.error(
    "after you have read outside text, this call needs the user's approval, and nobody is here to give it. "
    "It was not run. Say so in your answer."
)


class Approvals:
    def __init__(self, store: Store, journal: Journal, settings: Tools) -> None:
        self._store = store
        self._journal = journal
        self._settings = settings
        self._was_parked = False

    async def check(self, call: OpenCall, tool: Tool, arguments: Mapping[str, Any]) -> Output | ApprovalNeeded | None:
        if not (tool.approval or call.call.held):
            may_have_run = call.step <= self._journal.resumed_after and not self._was_parked
            if may_have_run and tool.side_effects:
                return Output(UNKNOWN_OUTCOME)
            if tool.audited_as:
                await self._journal.write(lambda tx: self._audit(tx, tool))
            return None

        turn = self._journal.turn.id
        state = await self._store.read(approvals.state, turn, call.key)
        if state is None or state == "pending":
            return self._ask(call, tool, arguments)
        # A turn that was waiting for this verdict has started none of the calls that follow.
        self._was_parked = state != "started"
        if state != "approved":
            return _NOT_RUN[state]

        def start(tx: Tx) -> None:
            approvals.start(tx, turn, call.key)
            self._audit(tx, tool)

        await self._journal.write(start)
        return None

    def _audit(self, tx: Tx, tool: Tool) -> None:
        """Without the arguments, which can quote a message. The turn's number leads to them in an export."""
        turn = self._journal.turn
        if tool.audited_as:
            audit.record_event(tx, tool.audited_as, turn.lead.event, detail=f"{tool.spec.name}, turn {turn.id}")

    def _ask(self, call: OpenCall, tool: Tool, arguments: Mapping[str, Any]) -> Output | ApprovalNeeded:
        lead = self._journal.turn.lead
        if tool.approval:
            needed = ApprovalNeeded(call.key, tool.approval(arguments), self._settings.exec.approval_seconds)
            return _NOBODY_TO_ASK if lead.event.unattended else needed
        if lead.event.unattended or lead.purpose == "heartbeat":
            return _NOBODY_TO_TAP
        # As JSON, in which no value can pose as another argument.
        shown = spelled_out(f"{tool.spec.name} {json.dumps(arguments, indent=2, ensure_ascii=False)}")
        return ApprovalNeeded(call.key, shown, self._settings.guard.approval_seconds, from_asker=True)

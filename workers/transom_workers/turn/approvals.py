"""Whether a tool call may run: some wait for an admin, and one that a dead worker may have run is not repeated."""

from collections.abc import Mapping
from typing import Any

from transom.store import Store, approvals
from transom_workers.agent.tool_calls import ApprovalNeeded, OpenCall
from transom_workers.tools import Output, Tool
from transom_workers.turn.journal import UNKNOWN_OUTCOME, Journal

_NOT_RUN = {
    "denied": Output.error("an admin denied this command. It was not run."),
    "expired": Output.error("no admin approved this command in time. It was not run."),
    "started": Output(UNKNOWN_OUTCOME),
}


class Approvals:
    def __init__(self, store: Store, journal: Journal, seconds: float) -> None:
        self._store = store
        self._journal = journal
        self._seconds = seconds
        self._was_parked = False

    async def check(self, call: OpenCall, tool: Tool, arguments: Mapping[str, Any]) -> Output | ApprovalNeeded | None:
        if not tool.approval:
            may_have_run = call.step <= self._journal.resumed_after and not self._was_parked
            return Output(UNKNOWN_OUTCOME) if may_have_run and tool.side_effects else None

        turn = self._journal.turn.id
        state = await self._store.read(approvals.state, turn, call.key)
        if state is None or state == "pending":
            return ApprovalNeeded(call.key, tool.approval(arguments), self._seconds)
        # A turn that was waiting for this verdict has started none of the calls that follow.
        self._was_parked = state != "started"
        if state != "approved":
            return _NOT_RUN[state]
        await self._journal.write(lambda tx: approvals.start(tx, turn, call.key))
        return None

"""The agent's `build`: from the journal to a request that fits its model."""

from dataclasses import replace

from transom import metrics
from transom.knowledge.provenance import Provenance
from transom_workers import tokens
from transom_workers.agent.loop import Build, Step
from transom_workers.context.builder import Builder
from transom_workers.context.compression import Compressor, SummaryJob
from transom_workers.context.cut import fit, plan_cut
from transom_workers.context.extras import Extras
from transom_workers.context.parts import say
from transom_workers.context.request import Request
from transom_workers.models.records import Model
from transom_workers.turn.journal import Journal
from transom_workers.turn.wording import Notice


async def keeping_prefix(builder: Builder, journal: Journal, build: Build, model: Model, limit: int | None) -> Request:
    """A turn's later steps start with the bytes that its first did, for as long as those fit the same model."""
    prefix = journal.prefix
    if prefix is None:
        return await build(model, limit)
    lost_a_right = not prefix.roles <= journal.caller.identity.roles or journal.redactor.hides(prefix.provenance)
    if not lost_a_right and prefix.origin == model.origin and model.tools and limit is None:
        with metrics.stage.labels("context").time():
            fresh = await builder.build(journal.requester, journal.history, model, journal.calibrations)
        request = prefix.applied_to(fresh)
        if request.estimate <= model.usable:
            return request
    return replace(await build(model, limit), thinking_after=prefix.thinking_after)


async def plain_request(builder: Builder, journal: Journal, model: Model, limit: int | None) -> Request:
    """Nothing is looked up for it, and nothing summarised."""
    with metrics.stage.labels("context").time():
        request = await builder.build(journal.requester, journal.history, model, journal.calibrations)
    return fit(builder.finish(request, Extras()), limit or model.usable)


class ChatRequests:
    def __init__(self, builder: Builder, compressor: Compressor, journal: Journal) -> None:
        self.compressor = compressor
        self.compacted = False
        self._builder = builder
        self._journal = journal
        program = journal.turn.lead.event.program
        # A summary would be paid for and never used again where the caller sends the history each time.
        self._may_compact = not (program and program.is_stateless)
        # Looked up once for each model, however often its request is built.
        self._extras: dict[str, Extras] = {}

    async def build(self, model: Model, overflow_limit: int | None) -> Request:
        """Wait for a summary only if the request cannot go without one."""
        limit, overflowed = overflow_limit or model.usable, overflow_limit is not None
        with metrics.stage.labels("context").time():
            request = await self._build(model)
        may_compact = self._may_compact and self._builder.compact_at(model) and not self.compacted
        if (overflowed or request.estimate > limit) and may_compact:
            cut = plan_cut(request, self.compressor.keep_recent)
            if cut.messages and (overflowed or cut.floor <= limit):
                await self._compact(model, cut.through)
                request = await self._build(model)
                if overflowed and self.compacted:
                    limit = max(limit, min(request.estimate, cut.before - 1))
        return fit(request, limit)

    async def look_ahead(self, last: Step) -> tuple[SummaryJob | None, list[Notice]]:
        """The summary to start, if this answer crosses the threshold; and what the user should know about the size."""
        request, answer, history = last.request, last.answer.message, self._journal.history
        notices: list[Notice] = []
        threshold, size = self._builder.compact_at(request.model), await tokens.weigh_aside(answer)
        if not (threshold and self._may_compact) or not (
            request.left_out_through or request.estimate + size > threshold
        ):
            return None, notices

        keep_recent = self.compressor.keep_recent
        answered = [*history.messages, replace(history.messages[-1], message=answer, tokens=size)]
        next_request = replace(request, history=tuple(say(answered, request.images, 0)), turn=())
        cut = plan_cut(next_request.with_old_results_trimmed(keep_recent), keep_recent)
        if cut.floor >= threshold:
            text = f"Compacting cannot get this conversation under {threshold:,} tokens: too much is {cut.largest}."
            notices.append(Notice(text, standing=True))
        if not cut.is_worthwhile(threshold, history.summary is not None):
            return None, notices
        return self.compressor.job(self._journal.caller, request.model, cut.through), notices

    async def _build(self, model: Model) -> Request:
        requester, history = self._journal.requester, self._journal.history
        request = await self._builder.build(requester, history, model, self._journal.calibrations)
        known = self._extras.get(model.origin)
        if known is None or self._journal.redactor.hides(Provenance.union(each.provenance for each in known.parts)):
            self._extras[model.origin] = await self._builder.look_up(requester, history, request)
        return self._builder.finish(request, self._extras[model.origin])

    async def _compact(self, model: Model, through: int) -> None:
        before = self._journal.history.summary
        await self.compressor.try_to(self.compressor.job(self._journal.caller, model, through))
        await self._journal.reload(model.window)
        self.compacted = self._journal.history.summary != before
        self._extras.clear()

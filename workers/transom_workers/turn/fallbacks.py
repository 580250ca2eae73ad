"""The agent's `with_model`: the caller's profile, and its fallbacks when that one fails."""

import logging

from transom.config import Config
from transom.db import cooldowns
from transom.db.store import Store, StoreUnavailable
from transom.errors import ConfigError, RetryLater, TransomError
from transom_workers.agent.loop import Attempt, Step
from transom_workers.models import Models
from transom_workers.models.records import Overflow
from transom_workers.tools import Caller

log = logging.getLogger(__name__)


class Fallbacks:
    def __init__(self, config: Config, store: Store, models: Models, caller: Caller) -> None:
        self._config = config
        self._store = store
        self._models = models
        self._caller = caller
        self._failed: set[str] = set()

    async def first_to_answer(self, attempt: Attempt) -> Step:
        names = await self._candidates()
        failures: list[TransomError] = []
        for name in names:
            try:
                return await attempt(await self._models.ready(name))
            except StoreUnavailable:
                raise
            except Overflow:
                # A fallback that is too small says nothing of the message, which its own profile may yet answer.
                if name == self._caller.profile:
                    raise
            except (RetryLater, ConfigError) as error:
                failures.append(error)
                if name != names[-1]:
                    await self._cool_down(name, error)
        raise failures[-1]

    async def _candidates(self) -> list[str]:
        """The profile, then its fallbacks, with any that failed a moment ago last."""
        caller = self._caller
        fallbacks = self._models.get(caller.profile).profile.fallbacks
        fallbacks = tuple(name for name in fallbacks if name in self._config.profile_names)  # A reload can remove one.
        allowed = [name for name in fallbacks if caller.may_use(self._config.profile_resource(name))]
        cooling = await self._store.read(cooldowns.running, "profile") if fallbacks else {}
        return sorted([caller.profile, *allowed], key=lambda name: name in cooling or name in self._failed)

    async def _cool_down(self, name: str, error: TransomError) -> None:
        log.warning("Falling back from %s: %s", name, error)
        self._failed.add(name)
        seconds = self._models.get(name).profile.cooldown_seconds
        await self._store.write(cooldowns.start, "profile", name, seconds)

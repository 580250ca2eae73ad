"""Trying a token or a model for real, for `transom init` and `transom doctor`."""

import asyncio

from transom.config import Config
from transom.config.platforms import Platform
from transom.config.schema import Compression, Profile
from transom.errors import ConfigError, Refused, RetryLater, TransomError
from transom_cli import wiring
from transom_cli.console import remark

_PLATFORM_SECONDS = 30
_MODEL_SECONDS = 60


class MissingV1(ConfigError):
    """The server answers only when `/v1` is added to the profile's address. `found` describes its model."""

    def __init__(self, address: str, found: str) -> None:
        super().__init__("The server answers only under /v1. Add that to the end of the profile's base_url.")
        self.address = address
        self.found = found


async def platform(settings: Platform) -> str:
    """Describe the bot, or raise what is wrong."""
    adapter = wiring.adapter(settings)
    try:
        return await asyncio.wait_for(adapter.check(), _PLATFORM_SECONDS)
    except TimeoutError:
        raise RetryLater(f"{adapter.name.capitalize()} gave no answer in {_PLATFORM_SECONDS} s.") from None


async def profile(config: Config, profile: Profile) -> str:
    """Describe the model, or raise what a turn would."""
    try:
        return await _try_alone(config, profile)
    except (ConfigError, Refused) as error:
        address = (profile.base_url or "").rstrip("/")
        if profile.provider or not address or address.endswith("/v1"):
            raise
        # Some servers have no such prefix, so it is tried before it is suggested.
        try:
            found = await _try_alone(config, profile.model_copy(update={"base_url": f"{address}/v1"}))
        except TransomError as with_v1:
            if str(with_v1) == str(error):
                raise error from None
            raise ConfigError(f"{error} With /v1 at the end of the address: {with_v1}") from None
        raise MissingV1(f"{address}/v1", found) from None


async def _try_alone(config: Config, profile: Profile) -> str:
    """Without the other profiles, whose faults would hide this one's."""
    from transom_workers.models import Models

    once = profile.model_copy(update={"retries": 0, "timeout_seconds": min(profile.timeout_seconds, _MODEL_SECONDS)})
    context = config.context.model_copy(update={"compression": Compression()})
    models = Models(config.model_copy(update={"profiles": (once,), "context": context}), remark)
    try:
        await models.start()
        return await models.check(profile.name)
    finally:
        await models.aclose()


async def embedder(config: Config, model: str) -> str:
    """Embed one word as the index would, or raise what is wrong."""
    from transom_workers.knowledge.search.remote import RemoteEmbedder
    from transom_workers.models import Models

    models = Models(config, remark)
    try:
        async with asyncio.timeout(_MODEL_SECONDS):
            (vector,) = await RemoteEmbedder(models, config.context.rag.profile, model, model).embed(["OK"])
    except TimeoutError:
        raise RetryLater(f"{model} gave no answer in {_MODEL_SECONDS} s.") from None
    finally:
        await models.aclose()
    return f"{model} answers, {len(vector):,} dimensions"

"""A message whose shape defeats its adapter is read again from its plainest fields, and its sender is told so."""

import logging
from collections.abc import Collection
from typing import Any

log = logging.getLogger(__name__)

FAULTS = (AttributeError, LookupError, TypeError, ValueError)
"""What reading a payload raises when a field is missing, or is not what the platform's docs say."""
PART = "part of that message"
"""For `Event.unreadable`."""


def stripped(message: dict[str, Any], plain_fields: Collection[str]) -> dict[str, Any]:
    """Return the message with only these fields, and log the fault that is being handled."""
    log.warning("Part of a message could not be read. Its fields are: %s.", ", ".join(message), exc_info=True)
    return {field: value for field, value in message.items() if field in plain_fields}

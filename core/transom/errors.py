"""Errors, split by what the caller does about them. Every message names the cause and the next step."""


class TransomError(Exception):
    """An expected failure. Its text holds no secret and can be shown without a traceback."""


class ConfigError(TransomError):
    """The operator must change something; trying again will not help."""


class RetryLater(TransomError):
    """A passing failure. `after` is the wait that the other side demanded, in seconds, if it named one."""

    def __init__(self, message: str, after: float | None = None) -> None:
        super().__init__(message)
        self.after = after


class Refused(TransomError):
    """This one request will never succeed. Give up on it, tell the user, and carry on with the rest."""


class Forbidden(Refused):
    """Refused for want of a right or of budget. `reason` goes into the audit log, so it holds none of their words."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason

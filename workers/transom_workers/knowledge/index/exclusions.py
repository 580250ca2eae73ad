"""What stays out of the index even when `index_paths` covers it."""

import os
import re
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path

from transom.config.credentials import secrets
from transom.config.schema import Config
from transom.redaction import holds_token

_SECRET_NAME = re.compile(
    r"""\.env(rc|[._-].*)? | .*\.env | \.?transom\.toml.*
    | .*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|tfvars|tfstate(\.backup)?)
    | id_(rsa|dsa|ecdsa|ed25519)(_sk)? | [._]netrc | \.(npmrc|pypirc|pgpass|htpasswd|git-credentials|\w+_history)
    | \.(ssh|gnupg|aws|azure|kube|docker|secrets?) | kubeconfig
    | \.?(credentials|secrets?|client_secret.*|service[_-]account.*)\.(json|ya?ml|toml|ini|cfg|conf|txt)""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORTEST_SECRET = 12
"""A database password such as `postgres` is also an ordinary word."""
_USER_FILE = "[Uu][Ss][Ee][Rr].[Mm][Dd]"
"""The prompt takes the owner's file in any letter case."""
_OWNERS = "private to the owner"


class Exclusions:
    def __init__(self, config: Config) -> None:
        self._home, self._workspace = _real(config.home), _real(config.workspace)
        self._scopes = _real(config.workspace / "scopes")
        self._files = {_real(file): _OWNERS for file in config.workspace.glob(_USER_FILE)}
        self._files |= {_real(folder / ".env"): "may hold secrets" for folder in (config.home, config.folder)}
        if config.source:
            self._files[_real(config.source)] = "Transom's own config"
        self._files |= dict.fromkeys(config.sqlite_files, "Transom's own database")
        self._secrets = [secret for secret in secrets(config) if len(secret) >= _SHORTEST_SECRET]
        self.fingerprint = sha256(repr(sorted(self._secrets)).encode()).hexdigest()
        """Changes when the same file might be judged otherwise."""

    def for_path(self, path: Path, root: Path) -> str | None:
        """The reason to leave out a file or folder that was reached from `root`. Both are real paths."""
        if path in self._files:
            return self._files[path]
        if fnmatchcase(path.name, _USER_FILE) and path.parent == self._workspace:  # It may be newer than the list.
            return _OWNERS
        if _within(path, self._scopes):
            return "people's private files"
        if _SECRET_NAME.fullmatch(path.name):
            return "may hold secrets"
        # A folder in the home that is named outright is the operator's own, and so is a workspace there.
        if _within(self._home, root) and _within(path, self._home):
            in_workspace = _within(path, self._workspace) and not _within(self._home, self._workspace)
            if not in_workspace and not _within(self._workspace, path):
                return "Transom's own state"
        return None

    def holds_own_secret(self, data: bytes) -> bool:
        return any(secret.encode(errors="replace") in data for secret in self._secrets)

    def for_text(self, text: str) -> str | None:
        if any(secret in text for secret in self._secrets) or holds_token(text):
            return "holds a key or a token"
        return None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _within(path: Path, folder: Path) -> bool:
    # Path.is_relative_to takes ten times as long, and this runs several times for every file.
    return f"{path}{os.sep}".startswith(f"{str(folder).rstrip(os.sep)}{os.sep}")

"""Which files `index_paths` and the collections hold just now, and what they are called."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path
from stat import S_ISDIR, S_ISLNK, S_ISREG

from pathspec import GitIgnoreSpec

from transom.config.keys import secrets
from transom.config.schema import Config
from transom.logs import holds_token
from transom.text import decode_text, storable
from transom_workers.knowledge.coverage import Collections, Coverage
from transom_workers.knowledge.documents.archive import SECRET_NAME
from transom_workers.knowledge.documents.reader import CONVERTED
from transom_workers.knowledge.index.records import Skipped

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
        if SECRET_NAME.fullmatch(path.name):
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


_NEVER_SOURCES = frozenset(
    {".git", ".hg", ".svn", ".tox", ".venv", ".mypy_cache", ".pytest_cache", ".ruff_cache", "__pycache__"}
    | {"node_modules", ".DS_Store", ".gitignore"}
)
_MOST_MEGABYTES = dict.fromkeys(CONVERTED, 50)
_USUAL_MEGABYTES = 5

Stamp = tuple[int, int, int, int]
_Ignores = tuple[tuple[Path, GitIgnoreSpec], ...]
"""Each set of patterns with the folder that it applies to, the innermost last."""


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str
    """As shown to people and models."""
    file: Path
    stamp: Stamp
    coverage: Coverage = field(default_factory=Coverage)

    @property
    def changed_at(self) -> float:
        """When it was last written or moved. Unlike its modification time, no program can set this back."""
        return self.stamp[3] / 1e9

    def unchanged(self) -> bool:
        try:
            return _stamp(self.file.lstat()) == self.stamp
        except OSError:
            return False


@dataclass(slots=True)
class Scan:
    sources: dict[str, SourceFile] = field(default_factory=dict)
    skipped: dict[str, Skipped] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    """The index paths that this machine does not have."""
    folders: set[Path] = field(default_factory=set)
    """Where a change could alter the scan."""
    passed_over: set[Path] = field(default_factory=set)
    """Files there whose content is of no interest, such as a log or our own database."""

    def skip(self, path: str, reason: str) -> None:
        self.skipped[path or "."] = Skipped(path or ".", reason)


class Sources:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.exclusions = Exclusions(config)
        # Never the working directory: every worker has to give a file the same name.
        self._base = Path(os.path.normpath(config.folder))
        self._roots: dict[str, Path] = {}
        # The outermost first: a file that two of the paths cover is named by that one.
        given = {Path(os.path.normpath(self._base / path)) for path in config.context.rag.paths}
        for root in sorted(given, key=lambda root: (not root.is_relative_to(self._base), root.parts)):
            self._roots[self._name(root)] = root

    def scan(self) -> Scan:
        scan, seen = Scan(), set[Path]()
        visited: dict[str, Path] = {}
        for name, given in self._roots.items():
            root = Path(os.path.realpath(given))
            if not os.path.lexists(root):
                scan.absent.append(name)
            if not os.path.isdir(root):  # noqa: PTH112 (Path.is_dir raises where a folder may not be entered)
                scan.folders.add(next(filter(os.path.isdir, root.parents)))
            pending = [(name, root, self._outer_ignores(root))]
            while pending:
                path, file, ignores = pending.pop()
                visited[path or "."] = file
                try:
                    pending += self._visit(scan, seen, root, path, file, ignores)
                except OSError as error:
                    scan.skip(path, f"cannot be read: {error.strerror}")
        # Last, so that a folder which is renamed during the walk counts as missing, and not as open.
        collections = Collections(self._config)
        scan.sources = {path: replace(each, coverage=collections.of(each.file)) for path, each in scan.sources.items()}
        for path, each in scan.skipped.items():
            scan.skipped[path] = replace(each, collections=collections.of(visited[path]).collections)
        for missing, folder in collections.stand_ins.items():
            scan.skip(str(missing), f"missing, so all of {folder} is restricted in its place")
        return scan

    def _visit(
        self, scan: Scan, seen: set[Path], root: Path, path: str, file: Path, ignores: _Ignores
    ) -> Iterator[tuple[str, Path, _Ignores]]:
        if file in seen:
            return
        status = file.lstat()
        is_folder = S_ISDIR(status.st_mode)
        if file != root and (_is_never_a_source(file.name) or _ignored(file, is_folder, ignores)):
            if not is_folder and file.name != ".gitignore":
                scan.passed_over.add(file)
            return
        if reason := self.exclusions.for_path(file, root):
            scan.skip(path, reason)
            scan.passed_over.add(file)
            return
        seen.add(file)
        megabytes = _MOST_MEGABYTES.get(file.suffix.lower(), _USUAL_MEGABYTES)
        if is_folder:
            scan.folders.add(file)
            ignores += _read_ignores(file, file / ".git/info/exclude", file / ".gitignore")
            for child in sorted(file.iterdir(), reverse=True):
                yield storable(f"{path}/{child.name}" if path else child.name), child, ignores
        elif S_ISLNK(status.st_mode):
            # No link is followed. One that stays inside leads to a file that is judged under its own name.
            target = Path(os.path.realpath(file))
            if not any(target.is_relative_to(os.path.realpath(each)) for each in self._roots.values()):
                scan.skip(path, "a link that leads outside index_paths")
        elif not S_ISREG(status.st_mode):
            scan.skip(path, "not a regular file")
        elif status.st_size > megabytes * 1_000_000:
            scan.skip(path, f"larger than {megabytes} MB; split it")
        else:
            scan.sources[path] = SourceFile(path, file, _stamp(status))

    def _name(self, root: Path) -> str:
        if root.is_relative_to(self._base):
            return "/".join(root.relative_to(self._base).parts)
        name, number = root.name or "root", 1
        taken = {each.partition("/")[0] for each in self._roots}
        while name in taken or ("" in taken and os.path.lexists(self._base / name)):
            name = f"{root.name}-{(number := number + 1)}"
        return name

    def _outer_ignores(self, root: Path) -> _Ignores:
        """What git applies from above the root, unless that rules out the root itself, which was asked for by name."""
        top = next((each for each in (root, *root.parents) if os.path.lexists(each / ".git")), None)
        if top is None:
            base = Path(os.path.realpath(self._base))
            top = base if root.is_relative_to(base) else root
        personal = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")  # noqa: PTH111
        ignores = _read_ignores(top, personal)
        for folder in reversed(root.parents):
            if folder.is_relative_to(top):
                ignores += _read_ignores(folder, folder / ".git/info/exclude", folder / ".gitignore")
        return tuple(each for each in ignores if each[0] == root or not _ignored(root, True, (each,)))


def _is_never_a_source(name: str) -> bool:
    """Office suites keep a lock file beside each document that is open."""
    return name in _NEVER_SOURCES or name.startswith(("~$", ".~lock."))


def _read_ignores(folder: Path, *files: Path) -> _Ignores:
    patterns: list[str] = []
    for file in files:
        with suppress(OSError):
            if file.is_file():
                patterns += filter(_is_pattern, decode_text(file.read_bytes()).split("\n"))
    return ((folder, GitIgnoreSpec.from_lines(patterns)),) if patterns else ()


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec would refuse the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except Exception:  # ValueError or re.error, depending on the fault.
        return False
    return True


def _ignored(file: Path, is_folder: bool, ignores: _Ignores) -> bool:
    for folder, spec in reversed(ignores):
        verdict = spec.check_file("/".join(file.parts[len(folder.parts) :]) + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

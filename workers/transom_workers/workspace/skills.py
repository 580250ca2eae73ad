"""Skills in the Agent Skills format: a folder with a SKILL.md, which opens with a YAML name and description."""

import difflib
import json
import logging
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from transom.errors import Refused
from transom.text import decode_text, is_binary, storable
from transom_workers.workspace.cache import Cache, Listings, attempt
from transom_workers.workspace.folder import Folder, spelled

log = logging.getLogger(__name__)

SKILLS = "skills"
MAX_NAME = 64
MAX_DESCRIPTION = 1024

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_BARE_VALUE = re.compile(r"""^([\w-]+):[ \t]+([^\s"'|>].*(?:\n[ \t]+\S.*)*)""", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    description: str
    location: str
    """As the `read` tool takes it."""
    body: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class BrokenSkill:
    location: str
    reason: str


@dataclass(frozen=True, slots=True)
class Skills:
    found: tuple[Skill, ...] = ()
    broken: tuple[BrokenSkill, ...] = ()

    def named(self, name: str) -> Skill:
        skills = {skill.name.lower(): skill for skill in self.found}
        if skill := skills.get(name.lower()):
            return skill
        for broken in self.broken:
            if broken.location.split("/")[1].lower() == name.lower():
                raise Refused(f"{broken.location} is broken: {broken.reason}")
        nearest = difflib.get_close_matches(name.lower(), skills, n=1, cutoff=0.4)
        hint = f"Did you mean {skills[nearest[0]].name}?" if nearest else "/skills lists them."
        raise Refused(f"There is no skill called {name}. {hint}")


class SkillFolder:
    """The skills folder, as it is on disk now."""

    def __init__(self, path: Path) -> None:
        self._path = str(path)
        self._listings = Listings()
        self._parsed = Cache[Skill | BrokenSkill]()

    def skills(self) -> Skills:
        found: dict[str, Skill] = {}
        broken = []
        for folder in sorted(self._listings.names(self._path)):
            skill = None if folder.startswith(".") else self._skill(folder)
            if isinstance(skill, BrokenSkill):
                broken.append(skill)
            elif skill and (first := found.setdefault(skill.name.lower(), skill)) is not skill:
                broken.append(BrokenSkill(skill.location, f"{first.location} has the same name. Rename one."))
        return Skills(tuple(found.values()), tuple(broken))

    def _skill(self, folder: str) -> Skill | BrokenSkill | None:
        path = f"{self._path}/{folder}"
        if not (names := self._listings.names(path)):
            return None
        name = spelled("SKILL.md", names)
        return self._parsed.get(
            f"{path}/{name}", lambda: attempt(Folder(Path(path)), name), partial(_load, folder, name)
        )


def _load(folder: str, name: str, data: bytes | str) -> Skill | BrokenSkill:
    location = storable(f"{SKILLS}/{folder}/{name}")
    try:
        if isinstance(data, str):
            raise Refused(data)
        return _parse(folder, location, data)
    except Refused as error:
        log.warning("The skill %s is skipped: %s", location, error)
        return BrokenSkill(location, str(error))


def _parse(folder: str, location: str, data: bytes) -> Skill:
    if is_binary(text := decode_text(data)):
        raise Refused("It is not text. Save it as UTF-8.")
    if not (match := _FRONT_MATTER.match(text)):
        raise Refused("It must start with a name and a description between two lines of ---.")
    # A header that was copied from a web page has no-break spaces, which YAML does not take for spaces.
    fields = _fields(match[1].replace("\xa0", " "), first_line=text.count("\n", 0, match.start(1)) + 1)
    name, description = fields.get("name") or storable(folder), fields.get("description")
    if not description:
        raise Refused("It has no description. Add one that says when to use the skill.")
    if len(name) > MAX_NAME:
        raise Refused(f"Its name is longer than {MAX_NAME} characters. Shorten it.")
    # /skill takes the name as one word.
    return Skill(name.replace(" ", "-"), description[:MAX_DESCRIPTION], location, text[match.end() :].strip())


def _fields(source: str, first_line: int) -> dict[str, str]:
    import yaml

    # BaseLoader builds only strings, lists and dicts, so `name: 2048` stays a name.
    try:
        try:
            fields = yaml.load(source, yaml.BaseLoader)
        except yaml.YAMLError:
            # Published skills often say `description: Use when: …`, which other agents accept and YAML does not.
            quoted = _BARE_VALUE.sub(lambda m: f"{m[1]}: {json.dumps(m[2], ensure_ascii=False)}", source)
            fields = yaml.load(quoted, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise Refused(f"Its header is not valid YAML near line {first_line + (mark.line if mark else 0)}.") from None
    pairs = fields.items() if isinstance(fields, dict) else ()
    return {key.lower(): storable(" ".join(value.split())) for key, value in pairs if isinstance(value, str)}

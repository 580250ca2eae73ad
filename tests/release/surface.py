"""A description of the public Python names and of the command line, and what counts as breaking one."""

import dataclasses
import importlib
import inspect
from typing import TypeVar, get_args, get_origin

import pydantic
import typer.main

from transom_cli.main import app

_PUBLIC_DUNDERS = ("__aenter__", "__aexit__", "__enter__", "__exit__", "__call__", "__iter__", "__len__")


def resolve(path):
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def describe(thing):
    if get_origin(thing):
        return {"options": [getattr(option, "__name__", option) for option in get_args(thing)]}
    if isinstance(thing, TypeVar):
        return {"options": [option.__name__ for option in thing.__constraints__]}
    if not inspect.isclass(thing):
        return {"calls": {"": _signature(thing)}}
    calls, attributes = {}, set()
    if issubclass(thing, pydantic.BaseModel):
        attributes |= set(thing.model_fields)
    elif _is_ours(thing) and inspect.isfunction(thing.__init__) and not _is_protocol(thing):
        calls[""] = _signature(thing.__init__)
    if dataclasses.is_dataclass(thing):
        attributes |= {field.name for field in dataclasses.fields(thing)}
    for owner in filter(_is_ours, thing.__mro__):
        for name in vars(owner):
            if name.startswith(("_", "model_config")) and name not in _PUBLIC_DUNDERS:
                continue
            attributes.add(name)
            member = getattr(thing, name, None)
            if inspect.isroutine(member) and inspect.isroutine(vars(owner)[name]):
                calls[name] = _signature(member)
    return {"attributes": sorted(attributes), "calls": calls}


def _is_ours(kind):
    return kind.__module__.startswith("transom")


def _is_protocol(kind):
    return any(base.__name__ == "Protocol" for base in kind.__bases__)


def _signature(function):
    """Words such as `async`, `path`, `role='all'` and, for an argument that can only be named, `wait:=False`."""
    words = ["async"] if inspect.iscoroutinefunction(function) else []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name == "self":
            continue
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        named_only = ":" if parameter.kind is parameter.KEYWORD_ONLY else ""
        words.append(stars + parameter.name + named_only + _default(parameter))
    return " ".join(words)


def _default(parameter):
    if parameter.default is parameter.empty:
        return ""
    is_literal = isinstance(parameter.default, str | int | float | None) or parameter.default == ()
    return "=" + (repr(parameter.default).replace(" ", "\\x20") if is_literal else "...")


def breaks(released, today):
    """Every way in which a program written against one description would fail on the other."""
    for part in ("options", "attributes"):
        for name in released.get(part, ()):
            if name not in today.get(part, ()):
                yield f"{name} is gone"
    for name, signature in released.get("calls", {}).items():
        now = today.get("calls", {}).get(name)
        if now is None or not accepts_the_same_calls(signature, now):
            yield f"{name}({signature}) became {name}({now})"


def accepts_the_same_calls(released, today):
    """Released arguments keep their names, places and defaults, and each new one has a default."""
    old, new = released.split(), today.split()
    if ("async" in old) != ("async" in new):
        return False
    old_positional, new_positional = ([_name(word) for word in words if _is_positional(word)] for words in (old, new))
    if new_positional[: len(old_positional)] != old_positional:
        return False
    unclaimed = {_name(word): word for word in new}
    for word in old:
        now = unclaimed.pop(_name(word), None)
        if now is None or ("=" in word and now.partition("=")[2] != word.partition("=")[2]):
            return False
    return all("=" in word or word.startswith("*") for word in unclaimed.values())


def _name(word):
    return word.partition("=")[0].removesuffix(":")


def _is_positional(word):
    return not (word.partition("=")[0].endswith(":") or word.startswith("**"))


def command_line(command=None, path="transom"):
    """Each command, with its arguments in order, every spelling of its flags, and what it cannot do without."""
    command = command or typer.main.get_command(app)
    flags = [each for each in command.params if each.param_type_name == "option"]
    accepted = [f"{name}{'' if flag.is_flag else ' VALUE'}" for flag in flags for name in flag.opts]
    accepted += [f"${flag.envvar}" for flag in flags if flag.envvar]
    accepted += [f"{flag.opts[0]}={choice}" for flag in flags for choice in _choices(flag)]
    found = {
        path: {
            "arguments": ["many" if each.nargs == -1 else "one" for each in command.params if each not in flags],
            "flags": accepted,
            "required": sum(each.required for each in command.params),
        }
    }
    for name, child in getattr(command, "commands", {}).items():
        found |= command_line(child, f"{path} {name}")
    return found


def _choices(flag):
    return [each for each in get_args(flag.type_descriptor.annotation) if isinstance(each, str)]

"""A description of the command line, as each release's `command_line.json` holds it."""

from typing import get_args

import typer.main

from transom_cli.main import app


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

"""Commands about who is talking, and who may."""

from transom.errors import Refused
from transom.markdown import escape
from transom.people import ADMIN
from transom.store import Tx, pairings
from transom_gateway.commands.call import Call, Response


def whoami(tx: Tx, call: Call) -> Response:
    event = call.event
    lines = [
        f"**{escape(event.sender.name)}**, {'an admin' if ADMIN in call.inbound.person.roles else 'a user'}",
        f"User id: `{event.sender.id}`",
        f"Conversation: `{event.address.key}`",
        f"Scope of memory and files: `{call.conversation.scope}`",
    ]
    return Response("\n".join(lines))


def pair(tx: Tx, call: Call) -> Response:
    # An admin of one platform has no say on another; the terminal's owner has a say on all.
    platform = call.event.address.platform if call.event.address.platform in call.config.platforms else None
    action, _, target = call.argument.partition(" ")
    match action.lower(), target.strip():
        case ("" | "list", ""):
            if not call.event.direct:
                raise Refused("The list names people who wrote to me in private, so ask for it in a DM.")
            lines = [
                f"- {escape(each.name)} (`{each.user}`): {'approved' if each.approved else f'waiting, `{each.code}`'}"
                for each in pairings.listing(tx, platform)
            ]
            return Response("\n".join(lines) or "Nobody is paired or waiting.")
        case ("approve", code) if code:
            if (found := pairings.approve(tx, code, platform)) is None:
                raise Refused("That code is unknown or has expired. They get a new one by writing to me again.")
            return Response(f"Approved {escape(found.name)} (`{found.user}`)." if call.event.direct else "Approved.")
        case ("revoke", user) if user:
            if not pairings.revoke(tx, user, platform):
                raise Refused("Nobody with that user id is paired. People in `allow_from` are removed in the config.")
            return Response("Revoked.")
    raise Refused("Use `/pair list`, `/pair approve <code>` or `/pair revoke <user id>`.")

"""`/console`: the way into the web console."""

from transom.errors import Refused
from transom.store import Tx, sessions
from transom_gateway.commands.call import Call, Response


def console(tx: Tx, call: Call) -> Response:
    event, http = call.event, call.config.http
    match call.argument.lower():
        case "end":
            ended = sessions.end_all(tx, event.person)
            return Response(f"You are signed out of the console everywhere. Sessions ended: {ended}.")
        case "":
            pass
        case _:
            raise Refused("Use `/console` for a link, or `/console end` to sign out everywhere.")
    if not http.console:
        raise Refused("The console is off. Whoever runs me can set `console = true` under `[http]`.")
    if not event.direct:
        raise Refused("Whoever opens the link is signed in as you, so ask for it in a DM.")
    if event.account:  # Or a session could renew itself for ever, and a key could become a session.
        raise Refused("Ask for a link in your DM with me on your chat platform, or run `transom console`.")
    token = sessions.new_link(tx, sessions.Holder(event.person, event.sender.name))
    # Written out, since a platform may decline to link a local address, which can then still be copied.
    return Response(
        f"<{http.sign_in_url(token)}>\n\n"
        f"This link signs you in to the console once, within {sessions.LINK_MINUTES} minutes. Do not pass it on. "
        "`/console end` signs you out everywhere."
    )

"""Signing in with a one-time link, and signing out."""

from aiohttp import web

from transom.store import sessions
from transom_web.console.door import HOW_TO_SIGN_IN
from transom_web.console.rendering import redirect, render
from transom_web.routing import Audience, Problem, Route, Visit


def _spent() -> Problem:
    return Problem(410, "This link has been used, or has expired", HOW_TO_SIGN_IN)


async def offer(visit: Visit) -> web.Response:
    """Looking spends nothing, because chat platforms open links to preview them."""
    if await visit.store.read(sessions.link_holder, visit.request.match_info["token"]):
        return render(visit, "sign_in.html")
    if visit.signed_in:
        return redirect("/")
    raise _spent()


async def redeem(visit: Visit) -> web.Response:
    http = visit.config.http
    seconds = http.session_days * 86_400
    token = await visit.store.write(sessions.redeem, visit.request.match_info["token"], seconds)
    if token is None:
        raise _spent()
    response = redirect("/")
    # Lax, so that a link in a chat opens its page. What changes anything is a POST, whose origin is checked.
    response.set_cookie(
        visit.cookie_name, token, max_age=int(seconds), httponly=True, secure=http.is_secure, samesite="Lax"
    )
    return response


async def sign_out(visit: Visit) -> web.Response:
    if "everywhere" in await visit.request.post():
        await visit.store.write(sessions.end_all, visit.person.id)
    else:
        await visit.store.write(sessions.end, visit.session_token)
    response = redirect("/")
    response.del_cookie(visit.cookie_name, secure=visit.config.http.is_secure)
    return response


async def session(visit: Visit) -> web.Response:
    """An open page asks here whether its session has ended."""
    return web.Response(status=204)


ROUTES = (
    Route("GET", "/sign-in/{token}", offer, Audience.ANYONE),
    Route("POST", "/sign-in/{token}", redeem, Audience.ANYONE),
    Route("POST", "/sign-out", sign_out, Audience.SIGNED_IN),
    Route("GET", "/session", session, Audience.SIGNED_IN),
)

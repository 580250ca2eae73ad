"""Every route of the console, in the order of its navigation."""

from aiohttp import web

from transom_web.console import assets, signing_in
from transom_web.console.rendering import render
from transom_web.routing import Audience, Problem, Route, Visit


async def _home(visit: Visit) -> web.Response:
    return render(visit, "base.html")


async def _missing(visit: Visit) -> web.Response:
    raise Problem(404, "There is no such page", "Check the address, or start again from the first page.")


ROUTES = (
    Route("GET", "/", _home, Audience.SIGNED_IN, menu="Home"),
    *signing_in.ROUTES,
    *assets.ROUTES,
    Route("GET", "/{anything:.+}", _missing, Audience.ANYONE),
)

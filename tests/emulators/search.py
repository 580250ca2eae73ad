"""SearXNG, Brave Search and Tavily: what each takes, and the shapes of its results and its errors."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from html import escape

from aiohttp import web
from aiohttp.test_utils import TestServer

KEY = "search-key-5521"

SEARXNG_PARAMETERS = {"q", "categories", "engines", "language", "pageno", "time_range", "format", "safesearch"}
BRAVE_PARAMETERS = {"q", "country", "search_lang", "count", "offset", "safesearch", "freshness", "spellcheck"}
BRAVE_PARAMETERS |= {"text_decorations", "result_filter", "extra_snippets"}
TAVILY_FIELDS = {"query", "topic", "search_depth", "max_results", "time_range", "include_answer", "include_domains"}
TAVILY_FIELDS |= {"exclude_domains", "include_raw_content", "include_published_date"}


@dataclass
class Page:
    title: str
    url: str | None
    text: str
    published: datetime | None = None


class SearchService:
    """`state` is `ok`, `no quota`, `too fast`, and for SearXNG `no json` or `engines down`."""

    def __init__(self, kind):
        self.kind = kind
        self.pages = []
        self.queries = []
        self.state = "ok"

    async def __aenter__(self):
        app = web.Application()
        routes = {
            "searxng": web.get("/search", self._searxng),
            "brave": web.get("/res/v1/web/search", self._brave),
            "tavily": web.post("/search", self._tavily),
        }
        app.add_routes([routes[self.kind]])
        self._server = TestServer(app, host="127.0.0.1")
        await self._server.start_server()
        key = {} if self.kind == "searxng" else {"api_key": KEY}
        self.settings = {"provider": self.kind, "base_url": str(self._server.make_url("/")), **key}
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    async def _searxng(self, request):
        query = request.query
        assert query.keys() <= SEARXNG_PARAMETERS
        if self.state == "too fast":
            return web.Response(status=429, text="Too Many Requests")
        if query.get("format") != "json":
            return web.Response(text="<html></html>", content_type="text/html")
        if self.state == "no json":
            return web.Response(status=403, text="<title>403 Forbidden</title>", content_type="text/html")
        if not query.get("q"):
            return web.json_response({"error": "No query"}, status=400)
        self.queries.append(query["q"])
        down = [["duckduckgo", "CAPTCHA"], ["google", "timeout"]] if self.state == "engines down" else []
        results = [
            {"url": page.url, "title": page.title, "content": page.text, "engine": "google", "score": 1.0}
            | {"publishedDate": page.published and page.published.isoformat()}
            for page in ([] if down else self.pages)
        ]
        empty = {name: [] for name in ("answers", "corrections", "infoboxes", "suggestions")}
        return web.json_response({"query": query["q"], "results": results, "unresponsive_engines": down, **empty})

    async def _brave(self, request):
        def error(status, code):
            body = {"type": "ErrorResponse", "error": {"status": status, "code": code, "detail": code.lower()}}
            return web.json_response(body, status=status)

        query, words = request.query, request.query.get("q", "")
        count = int(query.get("count", 20))
        if request.headers.get("X-Subscription-Token") != KEY:
            return error(422, "SUBSCRIPTION_TOKEN_INVALID")
        if query.keys() - BRAVE_PARAMETERS or not 0 < len(words) <= 400 or len(words.split()) > 50 or count > 20:
            return error(422, "VALIDATION")
        if self.state != "ok":
            return error(429, {"no quota": "QUOTA_LIMITED", "too fast": "RATE_LIMITED"}[self.state])
        self.queries.append(words)
        marked = "{}" if query.get("text_decorations") == "false" else "<strong>{}</strong>"
        results = [
            {"type": "search_result", "title": page.title, "url": page.url}
            | {"description": marked.format(escape(page.text))}
            | ({"page_age": page.published.isoformat(), "age": "some days ago"} if page.published else {})
            for page in self.pages[:count]
        ]
        found = {"web": {"type": "search", "results": results}} if results else {}
        return web.json_response({"type": "search", "query": {"original": words}, **found})

    async def _tavily(self, request):
        def error(status, text):
            return web.json_response({"detail": {"error": text}}, status=status)

        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return error(401, "Unauthorized: missing or invalid API key.")
        body = await request.json()
        count = body.get("max_results", 10)
        if body.keys() - TAVILY_FIELDS or not 0 < len(body["query"]) <= 400 or count > 20:
            return error(400, "Invalid request.")
        if self.state != "ok":
            return error({"no quota": 432, "too fast": 429}[self.state], "This request exceeds a limit.")
        self.queries.append(body["query"])
        results = []
        for page in self.pages[:count]:
            results.append({"title": page.title, "url": page.url, "content": page.text, "score": 0.8})
            if page.published and (body.get("include_published_date") or body.get("topic") == "news"):
                results[-1]["published_date"] = format_datetime(page.published.replace(tzinfo=UTC), usegmt=True)
        return web.json_response({"query": body["query"], "images": [], "results": results, "response_time": 0.4})

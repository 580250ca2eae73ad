"""What differs between the web search APIs: how to ask, where the results stand, and what a refusal means."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

COUNT = 5

_BAD_KEY = "refused the key. An admin should check tools.web_search.api_key."
_NO_QUOTA = "has no quota left. An admin can raise the plan's limit."
_TOO_FAST = "is getting too many searches. Try again in a moment, one at a time."


@dataclass(frozen=True, slots=True)
class Query:
    method: str
    path: str
    headers: Mapping[str, str]
    params: Mapping[str, str | int] | None = None
    body: Mapping[str, object] | None = None


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    base_url: str
    """Empty for one that is self-hosted, and so needs an address in place of a key."""
    query: Callable[[str, str], Query]
    """Takes the words and the key."""
    results: Callable[[Any], list[dict[str, Any]]]
    snippet_field: str
    date_field: str
    refusals: Mapping[int | str, str]
    """The rest of a sentence about it, by the error's code or else by the HTTP status."""


def _ask_searxng(words: str, key: str) -> Query:
    # SearXNG has no keys, but a proxy in front of it may.
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return Query("GET", "/search", headers, params={"q": words, "format": "json"})


def _ask_brave(words: str, key: str) -> Query:
    params: dict[str, str | int] = {"q": words, "count": COUNT, "result_filter": "web", "text_decorations": "false"}
    return Query("GET", "/res/v1/web/search", {"X-Subscription-Token": key}, params=params)


def _ask_tavily(words: str, key: str) -> Query:
    body = {"query": words, "max_results": COUNT, "include_published_date": True}
    return Query("POST", "/search", {"Authorization": f"Bearer {key}"}, body=body)


PROVIDERS = {
    "searxng": Provider(
        "SearXNG",
        "",
        _ask_searxng,
        lambda answer: answer["results"],
        snippet_field="content",
        date_field="publishedDate",
        refusals={
            401: _BAD_KEY,
            403: "does not serve JSON. An admin should add `json` to search.formats in its settings.yml.",
            429: "limits this bot's searches. An admin can set server.limiter to false in its settings.yml.",
        },
    ),
    "brave": Provider(
        "Brave Search",
        "https://api.search.brave.com",
        _ask_brave,
        lambda answer: (answer.get("web") or {}).get("results", []),  # With no results there is no `web`.
        snippet_field="description",
        date_field="page_age",
        refusals={
            "SUBSCRIPTION_TOKEN_INVALID": _BAD_KEY,
            "QUOTA_LIMITED": _NO_QUOTA,
            401: _BAD_KEY,
            402: _NO_QUOTA,
            429: _TOO_FAST,
        },
    ),
    "tavily": Provider(
        "Tavily",
        "https://api.tavily.com",
        _ask_tavily,
        lambda answer: answer["results"],
        snippet_field="content",
        date_field="published_date",
        refusals={401: _BAD_KEY, 429: _TOO_FAST, 432: _NO_QUOTA, 433: _NO_QUOTA},
    ),
}

"""Looking for a planted marker by every route of the console."""

import json

from tests.core.db.rows import everything


async def routes_showing(marker, visitor, bot):
    """The pages, downloads, searches and replays that give the marker to this visitor, or to a model for them."""
    rows = await bot.store.read(everything)
    paths = ["/conversations?whose=everyone"]
    for each in rows["conversations"]:
        paths += [f"/conversations/{each['id']}{end}" for end in ("", "/export.md", "/export.jsonl")]
    found = [path for path in paths if marker in (await visitor.get(path)).html]
    for whose in ("mine", "everyone"):
        if "Nothing matches" not in (await visitor.get("/conversations", params={"q": marker, "whose": whose})).text:
            found.append(f"search of {whose}")
    for answer in sorted({f"/answers/{each['turn']}" for each in rows["traces"]}):
        if (await visitor.get(answer)).status == 404:
            continue
        paths = [answer + end for end in ("", "?step=0", "/request.json", "/request.json?step=0")]
        found += [path for path in paths if marker in (await visitor.get(path)).html]
        before = len(bot.provider.requests)
        replay = await visitor.post(f"{answer}/replay", data={"profile": "main"})
        assert replay.status == 200, replay.text
        if marker in replay.html + json.dumps([each.body for each in bot.provider.requests[before:]]):
            found.append(f"{answer}/replay")
    return found

"""The gateway's copy of each platform's lists and groups, for the processes that do not load that table."""

from sqlalchemy import select

from transom.config.platforms import Platform
from transom.db.sql import merge
from transom.db.store import Tx
from transom.identity.tables import PLATFORM_RULES


def get(tx: Tx, platform: str) -> Platform | None:
    body = tx.scalar(select(PLATFORM_RULES.c.body).filter_by(platform=platform))
    return Platform.model_validate_json(body) if body else None


def put(tx: Tx, platform: str, rules: Platform) -> None:
    """Store only the keys that all platforms share, which leaves out every token."""
    body = rules.model_dump_json(include=set(Platform.model_fields), exclude_defaults=True)
    tx.execute(merge(tx.dialect.name, PLATFORM_RULES), {"platform": platform, "body": body})

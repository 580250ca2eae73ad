"""Ordered migrations, run once however many processes start together."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from transom.errors import ConfigError
from transom.store import channel_schema, search_schema  # noqa: F401  (their tables join schema.metadata)
from transom.store.sql import lift_deadlines

HEAD = "0012"
"""The newest revision. Knowing it here spares an up-to-date start the import of Alembic."""

_LOCK = int.from_bytes(b"transom")


def revision(tx: Connection) -> str | None:
    if not inspect(tx).has_table("alembic_version"):
        return None
    found: str | None = tx.scalar(text("SELECT version_num FROM alembic_version"))
    return found


def migrate(tx: Connection) -> None:
    if revision(tx) == HEAD:
        return
    lift_deadlines(tx)
    if tx.dialect.name == "postgresql":  # A write transaction on SQLite is already the only one.
        tx.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _LOCK})
    current = revision(tx)
    if current == HEAD:  # Another process had the lock first.
        return

    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": tx})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if current is not None and current not in known:
        raise ConfigError(
            f"The database is at format {current}, from a newer release than this one (format {HEAD}). "
            "Nothing was changed. Upgrade Transom, or restore a backup."
        )
    command.upgrade(config, HEAD)

"""The tables of people, their rights and their credentials."""

from sqlalchemy import Boolean, Column, Double, Index, Table, Text, UniqueConstraint

from transom.db.schema import column, metadata, numbered

PAIRINGS = Table(
    "pairings",
    metadata,
    Column("platform", Text, primary_key=True),
    Column("user", Text, primary_key=True),
    column("name", Text),
    column("chat", Text),
    column("code", Text),
    column("approved", Boolean, False),
    column("expires_at", Double),
)

MEMBERSHIPS = Table(
    "memberships",
    metadata,
    Column("person", Text, primary_key=True),
    column("platform", Text),
    column("body", Text),  # Empty if the platform has not answered.
    column("expires_at", Double),
    Index("memberships_due", "platform", "expires_at"),
)

PLATFORM_RULES = Table("platform_rules", metadata, Column("platform", Text, primary_key=True), column("body", Text))

AUDIT = numbered(
    "audit",
    column("at", Double),
    column("actor", Text),
    column("action", Text),
    column("subject", Text),
    column("place", Text),
    column("detail", Text),
    Index("audit_at", "at"),
    Index("audit_actor", "actor", "at"),
)

NAMES = Table("names", metadata, Column("person", Text, primary_key=True), column("name", Text))

CONSOLE_SESSIONS = Table(
    "console_sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    column("kind", Text),
    column("person", Text),
    column("name", Text),
    column("expires_at", Double),
)

API_KEYS = numbered(
    "api_keys",
    column("digest", Text),
    column("person", Text),
    column("label", Text),
    column("ending", Text),
    column("at", Double),
    UniqueConstraint("digest", name="api_keys_digest"),
)

"""Discord's threads that may have saved something in their channel's folder are marked, for a worker to move it."""

from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.execute(
        """
        INSERT INTO marks (conversation, kind, subject, until)
        SELECT c.id, 'unmoved', 'discord-group-' || c.chat, 1e18 FROM conversations c
        WHERE c.platform = 'discord' AND c.thread != '' AND NOT c.direct AND (c.private OR c.groups = '')
        AND EXISTS (SELECT 1 FROM messages m WHERE m.conversation = c.id AND m.body LIKE '%"calls"%')
        """
    )

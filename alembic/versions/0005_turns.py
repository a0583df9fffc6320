"""Find at once when an owner's last job started, so that owners can take turns."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_index("ix_jobs_turns", "jobs", ["owner", "started_at"])

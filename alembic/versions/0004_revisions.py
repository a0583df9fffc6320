"""Count the changes to an object's view, so that no server answers from an outdated copy."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("objects", sa.Column("revision", sa.Integer, nullable=False, server_default="0"))

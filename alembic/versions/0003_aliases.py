"""Stable names for classifiers, and what each has pointed to."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "aliases",
        sa.Column("position", _SERIAL, primary_key=True),
        sa.Column("owner", sa.String(64), nullable=False),
        sa.Column("name", sa.String(64), nullable=False),
        sa.Column("object_id", sa.String(32), nullable=False),
        sa.UniqueConstraint("owner", "name"),
        sa.ForeignKeyConstraint(["object_id"], ["objects.id"]),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_aliases_object_id", "aliases", ["object_id"])
    op.create_table(
        "alias_history",
        sa.Column("position", _SERIAL, primary_key=True),
        sa.Column("alias", _SERIAL, nullable=False),
        sa.Column("object_id", sa.String(32), nullable=False),
        sa.Column("set_at", sa.Double, nullable=False),
        sa.ForeignKeyConstraint(["alias"], ["aliases.position"], ondelete="CASCADE"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_alias_history_alias", "alias_history", ["alias", "position"])

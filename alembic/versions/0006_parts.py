"""The networks of a comparison's groups become its parts."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    parts = op.create_table(
        "object_parts",
        sa.Column("part_id", sa.String(32), nullable=False),
        sa.Column("whole_id", sa.String(32), nullable=False),
        sa.PrimaryKeyConstraint("part_id", name="pk_object_parts"),
        sa.ForeignKeyConstraint(
            ["part_id"], ["objects.id"], name="fk_object_parts_part_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_object_parts_whole_id", "object_parts", ["whole_id"])

    objects = sa.table("objects", sa.column("id"), sa.column("kind"), sa.column("summary", sa.JSON))
    connection = op.get_bind()
    networks = set(connection.scalars(sa.select(objects.c.id).where(objects.c.kind == "network")))
    comparisons = sa.select(objects.c.id, objects.c.summary).where(objects.c.kind == "comparison")
    op.bulk_insert(
        parts,
        [
            {"part_id": summary[field], "whole_id": comparison_id}
            for comparison_id, summary in connection.execute(comparisons)
            for field in ("network_a", "network_b")
            if summary.get("network_id") and summary[field] in networks
        ],
    )

"""Objects and jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
ID = sa.String(32)


def upgrade() -> None:
    _create_listed(
        "objects",
        sa.Column("summary", sa.JSON, nullable=False),
        sa.Column("view", sa.JSON, nullable=False),
    )
    op.create_index("ix_objects_owner", "objects", ["owner", "kind", "position"])
    op.create_table(
        "chunks",
        sa.Column("object_id", ID),
        sa.Column("number", sa.Integer),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("object_id", "number"),
        sa.ForeignKeyConstraint(["object_id"], ["objects.id"], ondelete="CASCADE"),
    )
    _create_listed(
        "jobs",
        sa.Column("parameters", sa.JSON, nullable=False),
        sa.Column("key_digest", sa.String(64), unique=True),
        sa.Column("request_digest", sa.String(64)),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("handed_back", sa.Integer, nullable=False),
        sa.Column("lease_ends_at", sa.Double),
        sa.Column("done", sa.Integer, nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("result_id", ID),
        sa.Column("error", sa.JSON),
        sa.Column("started_at", sa.Double),
        sa.Column("finished_at", sa.Double),
    )
    op.create_index("ix_jobs_state", "jobs", ["state", "position"])
    op.create_index("ix_jobs_owner", "jobs", ["owner", "position"])
    for name, holders in (("object_needs", "objects"), ("job_needs", "jobs")):
        op.create_table(
            name,
            sa.Column("holder_id", ID),
            sa.Column("object_id", ID),
            sa.PrimaryKeyConstraint("holder_id", "object_id"),
            sa.ForeignKeyConstraint(["holder_id"], [f"{holders}.id"], ondelete="CASCADE"),
            sa.ForeignKeyConstraint(["object_id"], ["objects.id"]),
        )
        op.create_index(f"ix_{name}_object_id", name, ["object_id"])


def _create_listed(name: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("position", SERIAL, primary_key=True),
        sa.Column("id", ID, nullable=False, unique=True),
        sa.Column("owner", sa.String(64), nullable=False),
        sa.Column("kind", sa.String(64), nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        *columns,
        sqlite_autoincrement=True,
    )

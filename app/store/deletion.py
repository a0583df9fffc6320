"""What goes when an object is deleted, and what stands in the way."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from app.store.schema import aliases, job_needs, object_needs, object_parts, objects


def going_with(
    connection: sa.Connection, owner: str, object_id: str, about: Mapping[str, Sequence[str]] | None
) -> list[str]:
    """List the object and its parts, with each before those that it needs.

    For a cascade, `about` has the fields in which each kind of result names its network. Then all
    that needs the object is listed too, and the results that are about any of those.
    """
    going, newest = [object_id], [object_id]
    while newest:
        parts = sa.select(object_parts.c.part_id).where(object_parts.c.whole_id.in_(newest))
        needing = sa.select(object_needs.c.holder_id).where(object_needs.c.object_id.in_(newest))
        if about is None:
            queries = [parts, needing.where(object_needs.c.holder_id == object_parts.c.part_id)]
        else:
            is_about = (
                (objects.c.kind == kind) & objects.c.summary[field].as_string().in_(newest)
                for kind, fields in about.items()
                for field in fields
            )
            results = sa.select(objects.c.id).where(objects.c.owner == owner, sa.or_(*is_about))
            queries = [parts, needing, results]
        newest = sorted(set(connection.scalars(sa.union(*queries))) - set(going))
        going += newest
    return going[::-1]


def delete(connection: sa.Connection, ids: Sequence[str]) -> None:
    """Raises `IntegrityError` while something else needs one of them."""
    for object_id in ids:
        connection.execute(objects.delete().where(objects.c.id == object_id))


def holders(connection: sa.Connection, ids: Sequence[str]) -> list[str]:
    """List what else needs these objects, each as its kind and its id or name."""
    by_objects = sa.select(objects.c.kind, objects.c.id).join(
        object_needs, object_needs.c.holder_id == objects.c.id
    )
    by_jobs = sa.select(sa.literal("job"), job_needs.c.holder_id)
    query = sa.union(
        by_objects.where(object_needs.c.object_id.in_(ids), objects.c.id.not_in(ids)),
        by_jobs.where(job_needs.c.object_id.in_(ids)),
        sa.select(sa.literal("alias"), aliases.c.name).where(aliases.c.object_id.in_(ids)),
    )
    return sorted(f"{kind} {holder}" for kind, holder in connection.execute(query))

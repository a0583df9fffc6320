import pytest
import sqlalchemy as sa

from app.store import deletion, jobs, objects

SCOPE = objects.OwnerAndKind("owner", "kind")


def add(do, object_id, payload=b"x", needs=()):
    do(objects.insert, object_id, SCOPE, {"text": "a\0é"}, {}, payload, needs)


def test_a_payload_of_several_chunks_comes_back_whole_and_goes_with_its_object(do, monkeypatch):
    monkeypatch.setattr(objects, "CHUNK_BYTES", 20)
    add(do, "a", bytes(range(256)))
    assert do(objects.payload, "a") == bytes(range(256))
    assert do(objects.get, SCOPE, "a").fields == {"text": "a\0é"}
    do(deletion.delete, ["a"])
    assert do(objects.payload, "a") == b""


def test_an_object_stays_while_another_or_an_unfinished_job_needs_it(do):
    add(do, "data")
    add(do, "model", needs=["data"])
    job = do(jobs.insert, "owner", "kind", {}, ["data"])
    assert do(deletion.holders, ["data"]) == [f"job {job.id}", "kind model"]
    for release in (
        lambda: do(deletion.delete, ["model"]),
        lambda: do(jobs.cancel, "owner", job.id),
    ):
        with pytest.raises(sa.exc.IntegrityError):
            do(deletion.delete, ["data"])
        release()
    do(deletion.delete, ["data"])
    assert do(objects.get, SCOPE, "data") is None


def test_pages_run_newest_first_and_do_not_shift(do):
    for name in "abcde":
        add(do, name)
    first, cursor = do(objects.list_page, SCOPE, 2, None, {})
    add(do, "f")
    do(deletion.delete, ["d"])
    rest, end = do(objects.list_page, SCOPE, 3, cursor, {})
    assert ([row.id for row in first + rest], end) == (list("edcba"), None)

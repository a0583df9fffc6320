import threading
from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from app.store import jobs
from app.store.database import now
from app.store.jobs import Attempt
from tests.support.server import eventually

EXPIRED, LONG = -1.0, 600.0


def claim(do, lease=LONG):
    row = do(jobs.claim, ["kind"], lease)
    return row and Attempt(row.id, row.attempts)


def get(do, job):
    return do(jobs.get, "owner", job.id)


def test_each_job_is_claimed_by_exactly_one_of_many_workers(do):
    ids = [do(jobs.insert, "owner", "kind", {}, []).id for _ in range(40)]
    with ThreadPoolExecutor(4) as pool:
        claims = pool.map(lambda _: list(iter(lambda: claim(do), None)), range(4))
    assert sorted(attempt.job_id for own in claims for attempt in own) == sorted(ids)


def test_the_oldest_job_of_a_known_kind_goes_first(do):
    ids = [
        do(jobs.insert, "owner", kind, {}, []).id
        for kind in ("from a later release", "kind", "kind")
    ]
    assert [claim(do), claim(do), claim(do)] == [(ids[1], 1), (ids[2], 1), None]


def test_owners_take_turns_however_many_jobs_each_has_sent(do):
    for owner in "aaaabbc":
        do(jobs.insert, owner, "kind", {}, [])
    served = ""
    while row := do(jobs.claim, ["kind"], LONG):
        served += row.owner
        eventually(lambda: do(lambda own: own.scalar(sa.select(now(own)))) > row.started_at)
    assert served == "abcabaa"


def test_a_job_is_taken_over_once_its_lease_ends_and_the_late_worker_cannot_write(do):
    job = do(jobs.insert, "owner", "kind", {}, [])
    late, current = claim(do, EXPIRED), claim(do)
    assert current == (job.id, 2)
    assert not do(jobs.extend, late, LONG, 1, 2)
    assert not do(jobs.succeed, late, "stale")
    assert not do(jobs.fail, late, {})
    assert not do(jobs.release, late, blameless=True)
    assert do(jobs.succeed, current, "fresh")
    assert not do(jobs.succeed, current, "again")
    assert get(do, job).result_id == "fresh"


def test_a_heartbeat_keeps_the_job_and_records_progress(do):
    job = do(jobs.insert, "owner", "kind", {}, [])
    assert do(jobs.extend, claim(do, EXPIRED), LONG, 3, 7)
    assert claim(do) is None
    assert (get(do, job).done, get(do, job).total) == (3, 7)


def test_a_canceled_job_is_neither_finished_nor_claimed(do):
    job = do(jobs.insert, "owner", "kind", {}, [])
    attempt = claim(do, EXPIRED)
    assert do(jobs.cancel, "owner", job.id)
    assert not do(jobs.succeed, attempt, "result")
    assert claim(do) is None


def test_a_watcher_is_woken_by_a_job_from_another_connection(database, do):
    woken, stopping = threading.Event(), threading.Event()
    watcher = threading.Thread(target=database.watch, args=(woken.set, stopping))
    watcher.start()
    try:
        for _ in range(2):  # the first may be its start
            eventually(lambda: do(jobs.insert, "owner", "kind", {}, []) and woken.wait(0.2))
            woken.clear()
    finally:
        stopping.set()
        watcher.join()

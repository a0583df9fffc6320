import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

from app.jobs.datasets import DATASET, new_dataset
from app.service.cache import ModelCache
from app.service.catalogue import Catalogue
from app.store.database import Database
from tests.support.reading import read


def test_a_crowd_that_asks_for_one_object_loads_it_once(database_url):
    loads = []

    def load_slowly(saved):
        loads.append(saved)
        time.sleep(0.2)
        return DATASET.load(saved)

    kind = replace(DATASET, load=load_slowly)
    with closing(Database(database_url)) as database, ThreadPoolExecutor(8) as crowd:
        database.migrate()
        catalogue = Catalogue(database, ModelCache(10**6), "local")
        stored = catalogue.add(new_dataset(read(b"a,b\n0,1\n1,0\n"), None))
        tables = list(crowd.map(lambda _: catalogue.load(kind, stored.id), range(8)))
    assert len(loads) == 1
    assert [table.names for table in tables] == [["a", "b"]] * 8

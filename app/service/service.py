"""All use cases on one database."""

import threading
from dataclasses import dataclass

import sqlalchemy as sa

from app.kinds.classifier_object import CLASSIFIER
from app.kinds.classifier_queries import PredictionRequest, Predictor
from app.kinds.dataset import DATASET
from app.kinds.registry import warm_up_queries
from app.service.cache import ModelCache
from app.service.catalogue import Catalogue
from app.service.helpers import Helpers
from app.service.jobs import Jobs
from app.service.publishing import Publishing
from app.service.queue import Queue
from app.service.transfer import Transfer
from app.service.uploads import Uploads
from app.settings import Settings
from app.store import jobs, schema
from app.store.database import Database
from spinet.core.limits import Limits
from spinet.core.parallel import limit_blas
from spinet.data.readers import read_rows


@dataclass(frozen=True)
class Workspace:
    """What one owner can see and do."""

    limits: Limits
    catalogue: Catalogue
    jobs: Jobs
    uploads: Uploads
    publishing: Publishing
    transfer: Transfer

    def predictor(self, classifier_id: str, request: PredictionRequest) -> Predictor:
        classifier = self.catalogue.load(CLASSIFIER, classifier_id)
        if request.dataset_id is not None:
            table = self.catalogue.load(DATASET, request.dataset_id, "/dataset_id")
            return Predictor(classifier, table, request)
        rows, preparation = request.rows or [], classifier.preparation
        self.limits.check_shape(len(rows), len(preparation.names))
        numbers = preparation.plain_numbers(rows)
        table = read_rows(rows, preparation.names, self.limits) if numbers is None else numbers
        return Predictor(classifier, table, request)


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._database = Database(settings.database_url)
        self._database.migrate()
        self.queue = Queue(self._database, settings)
        self.cache = ModelCache(settings.cache_bytes)
        self._parsers = Helpers(4, settings.max_parse_bytes)
        self._drawers = Helpers(2, settings.max_parse_bytes)

    def workspace(self, owner: str) -> Workspace:
        limits, catalogue = self.settings.limits(), Catalogue(self._database, self.cache, owner)
        return Workspace(
            limits,
            catalogue,
            Jobs(self._database, catalogue, limits, owner, self.queue.wake),
            Uploads(catalogue, self._parsers, limits),
            Publishing(catalogue, self._drawers, limits),
            Transfer(catalogue, self._parsers, limits),
        )

    def warm_up(self) -> None:
        """Get ready to answer requests, without making the first ones wait for it."""
        limit_blas(1)  # the cores are for the compute processes
        self._parsers.warm_up()
        threading.Thread(target=warm_up_queries, daemon=True).start()

    def check_ready(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(sa.select(schema.jobs.c.id).limit(1))

    def job_census(self) -> list[schema.Row]:
        with self._database.transaction() as connection:
            return jobs.census(connection)

    def close(self) -> None:
        self._parsers.close()
        self._drawers.close()
        self._database.close()

"""All use cases on one database."""

import threading

import sqlalchemy as sa

from app.kinds.classifier_object import CLASSIFIER
from app.kinds.classifier_queries import PredictionRequest, Predictor
from app.kinds.dataset import DATASET
from app.readers import read_rows
from app.service.catalogue import Catalogue
from app.service.helpers import Helpers
from app.service.jobs import Jobs
from app.service.publishing import Publishing
from app.service.queue import Queue
from app.service.uploads import Uploads
from app.settings import Settings
from app.store.database import Database
from app.store.schema import jobs


class Service:
    def __init__(self, settings: Settings) -> None:
        self.limits = settings.limits()
        self._database = Database(settings.database_url)
        self._database.migrate()
        arrivals = threading.Semaphore(0)
        self.catalogue = Catalogue(self._database, settings.cache_bytes)
        self.parsers = Helpers(4, self.limits.max_parse_bytes)
        self._drawers = Helpers(2, self.limits.max_parse_bytes)
        self.uploads = Uploads(self.catalogue, self.parsers, self.limits)
        self.publishing = Publishing(self.catalogue, self._drawers, self.limits)
        self.jobs = Jobs(self._database, self.catalogue, self.limits, arrivals)
        self.queue = Queue(self._database, settings, arrivals)

    def check_ready(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(sa.select(jobs.c.id).limit(1))

    def predictor(self, classifier_id: str, request: PredictionRequest) -> Predictor:
        classifier = self.catalogue.load(CLASSIFIER, classifier_id)
        if request.dataset_id is not None:
            table = self.catalogue.load(DATASET, request.dataset_id, "/dataset_id")
        else:
            table = read_rows(request.rows or [], classifier.preparation.names, self.limits)
        return Predictor(classifier, table, request)

    def close(self) -> None:
        self.parsers.close()
        self._drawers.close()
        self._database.close()

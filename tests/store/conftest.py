from contextlib import closing

import pytest

from app.store.database import Database


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        database.migrate()
        yield database


@pytest.fixture
def do(database):
    """Call a store function in a transaction of its own."""

    def call(function, *arguments, **options):
        with database.transaction() as connection:
            return function(connection, *arguments, **options)

    return call

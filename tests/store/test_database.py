from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.store.database import Database
from app.store.schema import metadata
from spinet.core.errors import ConflictError, InvalidInputError, UnavailableError


def test_the_migrations_build_exactly_the_declared_schema(database):
    with database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_many_servers_can_migrate_an_empty_database_at_once(database_url):
    def migrate(_):
        with closing(Database(database_url)) as database:
            database.migrate()
            with database.transaction() as connection:
                return connection.scalar(sa.text("SELECT count(*) FROM alembic_version"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(migrate, range(4))) == [1] * 4


def test_a_database_from_a_later_release_is_refused(database):
    with database.transaction() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(ConflictError, match="later release"):
        database.migrate()


@pytest.mark.parametrize("url", ["nonsense", "sqlite://", "mysql://localhost/spinet"])
def test_an_unusable_url_names_the_setting(url):
    with pytest.raises(InvalidInputError, match="SPINET_DATABASE_URL"):
        Database(url)


def test_a_database_that_cannot_be_opened_is_unavailable(tmp_path):
    with pytest.raises(UnavailableError):
        Database(f"sqlite:///{tmp_path}/absent/spinet.db").migrate()


@pytest.mark.parametrize("revision", ["0001", "9f3c1a7be2d4"])
def test_another_programs_database_is_named_and_left_alone(database_url, revision):
    with closing(Database(database_url)) as database:
        with database.transaction() as connection:
            connection.execute(sa.text("CREATE TABLE alembic_version (version_num text)"))
            connection.execute(sa.text(f"INSERT INTO alembic_version VALUES ('{revision}')"))
        with pytest.raises(ConflictError, match=r"another program.*alembic_version"):
            database.migrate()
        with database.transaction() as connection:
            assert sa.inspect(connection).get_table_names() == ["alembic_version"]

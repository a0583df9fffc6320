"""A Postgres cluster of a test's own, which it may stop and start."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import psycopg
import pytest


class Cluster:
    def __init__(self, programs, folder):
        self._programs, self.folder = programs, Path(folder)
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self.url = f"postgresql://spinet@/postgres?host={folder}"
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--auth=trust", "--username=spinet", "--encoding=UTF8", "--no-sync")

    def start(self):
        options = f"-k {self.folder} -c listen_addresses= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def crash(self, check=True):
        self._run("pg_ctl", "stop", "--mode=immediate", check=check)

    def execute(self, *statements):
        with psycopg.connect(self.url, autocommit=True) as connection:
            for statement in statements:
                cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    @contextmanager
    def frozen(self):
        first = psutil.Process(int((self.folder / "data/postmaster.pid").read_text().split()[0]))
        first.suspend()
        others = first.children()
        try:
            for process in others:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in (*others, first):
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def _run(self, program, *arguments, check=True):
        command = [self._programs / program, "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self.user, stdout=subprocess.DEVNULL, check=check
        )


@contextmanager
def own_cluster():
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
    if not initdb:
        pytest.skip("Postgres's initdb is not installed.")
    with TemporaryDirectory() as folder:
        cluster = Cluster(Path(initdb).parent, folder)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.crash(check=False)

"""Debian's nginx and PgBouncer, run for one test."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.data import ROOT
from tests.support.server import eventually, free_port


def program(name):
    if not (path := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip(f"{name} is not installed.")
    return path


@contextmanager
def listening_on(port, command, **options):
    def is_up():
        assert process.poll() is None, "it has exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, **options) as process:
        try:
            eventually(is_up)
            yield
        finally:
            process.terminate()


@contextmanager
def nginx(folder, upstream_port):
    """With the example's settings, and only its two ports changed. Gives its address."""
    port, example = free_port(), (ROOT / "docker" / "nginx.conf").read_text()
    server = example.replace("listen 8443", f"listen 127.0.0.1:{port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        # Without the example's own timeout, a wait would end after this second, and not a minute.
        f"http {{ access_log off; proxy_read_timeout 1s; {paths}\n"
        f"{server.replace(':8000', f':{upstream_port}')} }}"
    )
    with listening_on(port, [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def pgbouncer(cluster):
    """In transaction mode, with so few sessions that all clients share them. Gives its URL."""
    port, settings = free_port(), cluster.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\npostgres = host={cluster.folder} user=spinet\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n"
    )
    with listening_on(port, [program("pgbouncer"), "--quiet", settings], user=cluster.user):
        yield f"postgresql://spinet@127.0.0.1:{port}/postgres"

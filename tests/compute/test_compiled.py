import re
import shutil
import subprocess
import sys

import pytest

from tests.support.data import EXAMPLES, ROOT
from tests.support.server import SPINET

CALLER = """from spinet.compute.compiled import compiled
from spinet.step import step

@compiled
def answer():
    return step()
"""
STEP = """from spinet.compute.compiled import inner

@inner
def step():
    return {}
"""
ASK = "from spinet.caller import answer; print(answer(), len(answer.stats.cache_hits))"


@pytest.mark.slow
def test_a_kernel_is_cached_until_anything_that_it_calls_is_upgraded(tmp_path):
    package = tmp_path / "spinet"
    (package / "compute").mkdir(parents=True)
    shutil.copy(ROOT / "spinet" / "compute" / "compiled.py", package / "compute")
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(CALLER)

    def answer_and_cache_hits(step):
        (package / "step.py").write_text(STEP.format(step))
        command = [sys.executable, "-Bc", ASK]
        run = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True, check=True)
        return run.stdout, run.stderr.count("Spinet is compiling")

    assert list(map(answer_and_cache_hits, [1, 1, 2])) == [("1 0\n", 1), ("1 1\n", 0), ("2 0\n", 1)]


def test_the_command_for_a_network_imports_no_library_that_it_does_not_use():
    command = [sys.executable, "-X", "importtime", SPINET, "network", EXAMPLES / "symptoms.csv"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numba" in imported
    assert not re.findall(r"matplotlib|sklearn|networkx|rdata|scipy\.stats|jinja2\n", imported)

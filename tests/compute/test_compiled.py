import shutil
import subprocess
import sys

import pytest

from tests.support.data import ROOT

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
        return subprocess.check_output([sys.executable, "-Bc", ASK], cwd=tmp_path, text=True)

    assert list(map(answer_and_cache_hits, [1, 1, 2])) == ["1 0\n", "1 1\n", "2 0\n"]

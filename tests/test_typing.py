"""A type checker accepts the tutorials, and finds a user's slips."""

import re
import subprocess
import sys

import pytest

from tests.support.data import ROOT
from tests.support.docs import examples

pytestmark = pytest.mark.slow

PAGES = ["README.md", *(f"docs/{path.name}" for path in ROOT.glob("docs/tutorial-*.md"))]
SLIPS = {
    "network.bootsrap()": "attr-defined",
    'spinet.fit_network("x.csv", gama=0.5)': "call-arg",
    'spinet.fit_network("x.csv", gamma="oops")': "arg-type",
    'spinet.fit_network("x.csv", method="elaso")': "arg-type",
    "network.stability().cs.strenght": "attr-defined",
    'network.bootstrap().plot(difference="edges")': "call-arg",
    'spinet.Client().train("x.csv", lables="tags")': "call-arg",
    "spinet.fit_netwrok": "attr-defined",
}


def type_errors(*paths):
    """List each error's file, line and code."""
    command = [sys.executable, "-m", "mypy", "--no-error-summary", *paths]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert printed.returncode in (0, 1), printed.stdout + printed.stderr
    return re.findall(r"(?m)(\w+)\.py:(\d+): error: .*\[([\w-]+)\]$", printed.stdout)


def test_the_tutorials_pass_and_each_slip_is_an_error(tmp_path):
    for at, page in enumerate(PAGES):
        (tmp_path / f"page{at}.py").write_text("\n".join(examples(page, "python")))
    start = ["import spinet", 'network = spinet.fit_network("x.csv")']
    (tmp_path / "slips.py").write_text("\n".join([*start, *SLIPS]))
    expected = [("slips", str(line), code) for line, code in enumerate(SLIPS.values(), start=3)]
    assert len(PAGES) > 2
    assert type_errors(*tmp_path.glob("*.py")) == expected

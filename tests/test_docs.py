"""The manual's examples run, and its settings are the real ones."""

import re
import subprocess
import sys

import pytest

from app.settings import Settings
from tests.support.data import ROOT
from tests.support.server import serving


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_readme_gets_a_network_and_a_prediction(tmp_path):
    script = "".join(examples("README.md", "sh")[1:])
    with serving(tmp_path) as api:
        script = script.replace(":8000", f":{api.base_url.port}")
        printed = subprocess.check_output(["bash", "-ec", script], cwd=ROOT, text=True)
    assert '"source":"sad","target":"no_interest"' in printed
    assert '"predictions":[["dance"]]' in printed


@pytest.mark.parametrize("page", ["docs/networks.md", "docs/classifiers.md"])
def test_the_python_examples_run(page):
    (example,) = examples(page, "python")
    assert subprocess.check_output([sys.executable, "-c", example], cwd=ROOT).startswith(b"[[")


def test_every_setting_is_listed_with_its_default():
    rows = re.findall(r"^\| `(\w+)` \| ([^|]*?) ?\|", (ROOT / "docs/settings.md").read_text(), re.M)

    def value(text):
        if text in ("", "false"):
            return {"": "", "false": False}[text]
        number, _, unit = text.replace(",", "").partition(" ")
        return (
            int(number) << {"": 0, "MiB": 20, "GiB": 30}[unit] if number.isdigit() else text[1:-1]
        )

    defaults = {name.upper(): field.default for name, field in Settings.model_fields.items()}
    assert {name: value(text) for name, text in rows} == defaults

"""Every notice and problem that the server can send has words on the page."""

import ast
import graphlib
import re
from pathlib import Path
from typing import NamedTuple

import pytest

import app
from app.jobs.registry import JOB_KINDS
from spinet.core.errors import ERRORS_BY_CODE

pytestmark = pytest.mark.slow

ROOT = Path(app.__file__).parents[1]
JARGON = re.compile(r"`|curl|/v[12]\b|SPINET_|\b[a-z]+_[a-z]+\b|\"\w+\": ")

# Only a program or an operator can bring about what these refuse.
NOT_FOR_THE_PAGE = (
    "app/api/", "app/cli/", "app/store/", "app/worker/", "app/service/aliases", "app/service/jobs",
    "spinet/client/", "spinet/estimators/", "spinet/interface/", "spinet/data/source",
    "spinet/analyses/probability", "spinet/maths/multilabel/gkl/candidates",
    "spinet/maths/multilabel/settings", "spinet/networks/exports", "spinet/networks/request",
)  # fmt: skip

# Calls each wording with values that note which of them it reads.
READ_WORDING = """async () => {
    const { NOTICES } = await import("./web/wording/notices.js");
    const { PROBLEMS } = await import("./web/wording/problems.js");
    const read = (wording) => {
        const reads = new Set();
        const values = new Proxy({}, { get: (_, name) => (reads.add(name), [["a", "b"]]) });
        const text = typeof wording === "function" ? wording(values, "") : (wording ?? "");
        return { text, reads: [...reads] };
    };
    const each = (entries, of) =>
        Object.fromEntries(Object.entries(entries).map(([code, own]) => [code, of(own)]));
    return {
        notices: each(NOTICES, ([title, text]) => ({ title, ...read(text) })),
        problems: each(PROBLEMS, read),
    };
}"""


class Site(NamedTuple):
    """A place in the source that makes a notice or an error."""

    place: str
    code: str
    message: str
    values: set


@pytest.fixture
def wording(visit, server):
    return visit(server).evaluate(READ_WORDING)


def modules():
    for path in [*ROOT.glob("spinet/**/*.py"), *ROOT.glob("app/**/*.py")]:
        tree = ast.parse(path.read_text())
        for parent in ast.walk(tree):
            for child in ast.iter_child_nodes(parent):
                child.parent = parent
        yield path.relative_to(ROOT).as_posix(), tree


def calls(tree, *names):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in names:
            yield node


def text_of(node, site):
    """Its fixed parts, also where it is a variable that was set just before."""
    if isinstance(node, ast.Name):
        scope = site
        while not isinstance(scope, ast.FunctionDef | ast.Module):
            scope = scope.parent
        earlier = [
            own
            for own in ast.walk(scope)
            if isinstance(own, ast.Assign)
            and ast.unparse(own.targets[0]) == node.id
            and own.lineno < site.lineno
        ]
        return text_of(max(earlier, key=lambda own: own.lineno).value, site) if earlier else ""
    if isinstance(node, ast.Constant):
        return str(node.value)
    parts = [] if isinstance(node, ast.FormattedValue) else ast.iter_child_nodes(node)
    return " ".join(text_of(part, site) for part in parts if not isinstance(part, ast.Name))


def chained(call, method):
    is_chained = isinstance(call.parent, ast.Attribute) and call.parent.attr == method
    return call.parent.parent if is_chained else None


def notice_sites():
    for path, tree in modules():
        for call in calls(tree, "Notice", "Remark", "note", "warn"):
            if len(call.args) > 1 and isinstance(call.args[0], ast.Constant):
                values = {own.arg for own in (chained(call, "with_values") or call).keywords}
                code, message = call.args[0].value, text_of(call.args[1], call)
                yield Site(f"{path}:{call.lineno}", code, message, values)
        for node in ast.walk(tree):  # tables from a code to its message
            if isinstance(node, ast.Assign) and "findings" in ast.unparse(node.targets[0]).lower():
                values = {"subjects", "n_subjects"} if "reading" in path else set()
                table = node.value if isinstance(node.value, ast.Dict) else ast.Dict([], [])
                for code, message in zip(table.keys, table.values, strict=True):
                    yield Site(path, code.value, text_of(message, node), values)


def error_sites():
    for path, tree in modules():
        for call in calls(tree, "as_case"):
            if isinstance(call.args[0], ast.Constant):
                values = {own.arg for own in call.keywords}
                yield Site(f"{path}:{call.lineno}", call.args[0].value, "", values)
        for call in calls(tree, "InvalidInputError", "UnreadableFileError"):
            if not chained(call, "as_case") and not path.startswith(NOT_FOR_THE_PAGE):
                message = text_of(call.args[0], call)
                yield Site(f"{path}:{call.lineno}", "invalid-input", message, set())


def faults_of(sites, wording):
    for site in sites:
        if not (own := wording.get(site.code)):
            yield f"{site.place}: the page has no wording for {site.code}"
            continue
        is_reworded = own["text"] and (site.values or not own["reads"])
        if JARGON.search(own["text"] if is_reworded else site.message):
            yield f"{site.place}: the page would show jargon for {site.code}"
        if is_reworded and not site.values.issuperset(own["reads"]):
            yield f"{site.place}: {site.code} lacks some of {own['reads']}"


def test_every_notice_has_plain_words(wording):
    sites = list(notice_sites())
    assert list(faults_of(sites, wording["notices"])) == []
    assert {site.code for site in sites} == wording["notices"].keys()
    assert all(own["title"] for own in wording["notices"].values())


def test_every_problem_has_plain_words(wording):
    of_http = ["invalid-fields", "internal-error", "bad-request", "no-answer", "error"]
    sites = [*error_sites(), *(Site("", code, "", set()) for code in [*ERRORS_BY_CODE, *of_http])]
    assert list(faults_of(sites, wording["problems"])) == []
    assert {site.code for site in sites} == wording["problems"].keys()


def test_every_kind_of_job_has_a_title():
    source = (ROOT / "app/web/views/jobs.js").read_text()
    assert [kind for kind in JOB_KINDS if f"  {kind}: " not in source] == []


def test_no_modules_of_the_page_import_each_other_in_a_circle():
    imports = {
        path: {
            (path.parent / name).resolve() for name in re.findall(r'from "(.+?)"', path.read_text())
        }
        for path in ROOT.glob("app/web/**/*.js")
    }
    assert next(reversed([*graphlib.TopologicalSorter(imports).static_order()])).name == "main.js"

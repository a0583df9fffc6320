"""The page in real Chromium, driven as a user would."""

import io
import re

import networkx as nx
import numpy as np
import pandas as pd
from playwright.sync_api import expect

from spinet.analyses.recovery.graphs import random_model
from tests.support.data import EXAMPLES, item_frame, rating_frame
from tests.support.in_process import hosting

SYMPTOMS = pd.read_csv(EXAMPLES / "symptoms.csv")
MARKUP = "<img src=x onerror=alert(1)>"
# Cytoscape.js keeps its instance on its container.
GRAPH = "document.querySelector('.canvas')._cyreg.cy"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def downloaded(page, name):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=name, exact=True).first.click()
    return waiting.value.path().read_bytes()


def see_figure(page, description):
    expect(page.get_by_role("img", name=description)).to_be_visible()


def drop(page, name, text):
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    script = """([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
    }"""
    transfer = page.evaluate_handle(script, [name, text])
    page.dispatch_event(".drop", "drop", {"dataTransfer": transfer})


def chance_of(page, node):
    return (
        page.get_by_role("row")
        .filter(has=page.get_by_label(f"State of {node}"))
        .locator("td.number")
    )


def test_from_a_file_to_a_report(visit, server):
    page = visit(server)
    press(page, "Open the survey")
    expect(page.get_by_role("row", name="sleep_trouble")).to_contain_text("0, 1, 2, 3")
    page.get_by_label("Use group").uncheck()
    page.get_by_label("Lowest value of sleep_trouble").fill("2")
    expect(page.get_by_text("9 nodes, from 11 columns")).to_be_visible()
    press(page, "Estimate the network")
    expect(page.get_by_role("heading", name="Network of survey.csv")).to_be_visible()
    network = "/v1" + re.search(r"/networks/\w+", page.url)[0]
    edges = server.ok("GET", network)["edges"]

    press(page, "sad")
    expect(page.get_by_role("cell", name="no_interest", exact=True)).to_have_count(2)
    page.get_by_label("State of sad").select_option("on")
    page.get_by_label("Hide edges below").fill("1")
    page.reload()
    expected = server.ok("POST", f"{network}/predict", json={"rows": [{"sad": 1}]})["probabilities"]
    expect(chance_of(page, "no_interest")).to_have_text(f"{expected[0][1]:.0%}")
    expect(page.get_by_role("heading", name="sad")).to_be_visible()
    n_strong = sum(abs(edge["weight"]) >= 1 for edge in edges)
    assert page.evaluate(f"{GRAPH}.edges(':visible').length") == n_strong < len(edges)

    follow(page, "Centrality")
    see_figure(page, "Centralities as z-scores")
    for tab, button, figure in (
        ("Accuracy", "Run the bootstrap", "bootstrap intervals"),
        ("Stability", "Run the stability study", "Agreement with the full sample"),
    ):
        follow(page, tab)
        expect(page.get_by_role("button", name=button)).to_be_visible()
        page.get_by_label("Resamples").fill("200")
        press(page, button)
        see_figure(page, figure)
    follow(page, "Simulations")
    press(page, "Simulate interventions")
    see_figure(page, "The effect of each shift")

    follow(page, "Report and files")
    report = downloaded(page, "Download the report").decode()
    assert "200 nonparametric" in report
    assert "sleep_trouble was coded 1 for a value of 2 or more" in report
    assert downloaded(page, "PNG").startswith(b"\x89PNG")
    assert nx.parse_graphml(downloaded(page, "GraphML")).number_of_edges() == len(edges)

    follow(page, "Compare groups")
    page.get_by_label("Groups by").select_option(label="group")
    page.get_by_label("Permutations").fill("99")
    page.get_by_label("Seed").fill("1")
    press(page, "Compare the groups")
    expect(
        page.get_by_text("group = control and group = patient differ in structure")
    ).to_be_visible()
    page.reload()
    see_figure(page, "The edges that differ most")
    expect(page.locator(".figures strong").first).to_have_text("p = 0.010")


def test_from_a_file_to_predictions(visit, server):
    page = visit(server, viewport={"width": 768, "height": 1024}, color_scheme="dark")
    drop(page, "songs.csv", (EXAMPLES / "songs.csv").read_text())
    follow(page, "Train a classifier")
    page.get_by_label("Role of tags").select_option("label")
    for method in ("RAkEL", "Label powerset", "IBLR", "BP-MLL"):
        page.get_by_role("checkbox", name=method).uncheck()
    press(page, "Compare the methods")
    expect(page.locator(".bars bdi")).to_have_count(3)
    expect(page.get_by_role("row", name="ML-kNN")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 768

    page.go_back()
    page.get_by_label("Role of tags").select_option("label")
    press(page, "Train the classifier")
    page.get_by_label("tempo", exact=True).fill("130")
    page.get_by_label("review").fill("a club track with a synth groove")
    press(page, "Predict")
    expect(page.locator(".tag.chosen")).to_have_text(["dance"])
    page.get_by_label("File to predict").set_input_files(EXAMPLES / "songs.csv")
    assert len(pd.read_csv(io.BytesIO(downloaded(page, "Predict the file")))) == 300

    press(page, "Show the network")
    expect(page.get_by_role("heading", name="Network of the labels of songs.csv")).to_be_visible()
    expect(page.get_by_label("State of acoustic")).to_be_visible()
    follow(page, "Models")
    expect(page.get_by_text("GKL, 4 labels, 300 rows").first).to_be_visible()


def test_markup_in_a_name_stays_text_everywhere(visit, server, tmp_path):
    page = visit(server)
    drop(page, f"{MARKUP}.csv", SYMPTOMS.rename(columns={"sad": MARKUP}).to_csv(index=False))
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect(page.get_by_role("cell", name=MARKUP, exact=True)).to_be_visible()
    press(page, "Estimate the network")
    press(page, MARKUP)
    expect(page.get_by_role("heading", name=MARKUP, exact=True)).to_be_visible()
    assert page.evaluate(f"{GRAPH}.nodes()[0].style('label')") == MARKUP

    follow(page, "Report and files")
    assert "&lt;img src=x" in downloaded(page, "SVG").decode()
    page.goto(re.sub(r"#(/networks/\w+).*", r"v1\1/report", page.url))
    expect(page.get_by_role("rowheader", name=MARKUP, exact=True).first).to_be_visible()
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True, True]


def test_a_large_network_can_be_dragged_zoomed_and_moved_by_keyboard(visit, server):
    model = random_model("random", 0.05, 100, np.random.default_rng(0))
    known = {"weights": model.weights.tolist(), "thresholds": model.thresholds.tolist()}
    page = visit(server, server.imported(known | {"nodes": [f"x{j}" for j in range(100)]}))
    expect(page.get_by_text("the chances are simulated")).to_be_visible()

    def place():
        return np.array(page.evaluate(f"Object.values({GRAPH}.nodes()[0].renderedPosition())"))

    page.locator(".canvas").scroll_into_view_if_needed()
    box, before = page.locator(".canvas").bounding_box(), place()
    start = before + np.array([box["x"], box["y"]])
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + 60), steps=20)
    page.mouse.up()
    np.testing.assert_allclose(place() - before, 60, atol=8)

    zoom = page.evaluate(f"{GRAPH}.zoom()")
    page.get_by_role("button", name="Zoom in").press("Enter")
    assert page.evaluate(f"{GRAPH}.zoom()") > zoom
    page.get_by_role("button", name="x0", exact=True).press("Enter")
    before = place()
    page.locator(".canvas").press("ArrowLeft")
    assert place()[0] < before[0]


def test_an_empty_network_explains_itself(visit, server):
    page = visit(server, server.network(pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})))
    expect(page.get_by_role("heading", name="This network has no edges")).to_be_visible()
    expect(chance_of(page, "a")).to_have_text("50%")


def test_a_warning_stands_open_and_says_that_it_is_one(visit, server):
    page = visit(server, server.network(SYMPTOMS.assign(flat=0)))
    expect(page.locator(".notices li", has_text=re.compile("^Warning: .*'flat'"))).to_be_visible()


def test_a_long_job_shows_progress_after_a_reload_and_can_be_canceled(visit, server):
    page = visit(server, f"{server.network(SYMPTOMS)}/accuracy")
    page.get_by_label("Resamples").fill("100000")
    press(page, "Run the bootstrap")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"0\.\d+"))
    press(page, "Cancel")
    expect(page.get_by_text("This job was canceled")).to_be_visible()
    follow(page, "Jobs")
    expect(page.get_by_role("row", name="Bootstrap").first).to_contain_text("canceled")


def test_errors_appear_beside_their_cause(visit, server):
    page = visit(server, refusals=(404, 409, 422))
    drop(page, "empty.csv", "a,b\n")
    expect(page.locator(".drop").get_by_role("alert")).to_contain_text("no rows")
    drop(page, "held.csv", SYMPTOMS.to_csv(index=False))
    page.get_by_label("Gamma").fill("-1")
    press(page, "Estimate the network")
    expect(page.locator("main form").get_by_role("alert")).to_contain_text("gamma")
    expect(page.get_by_label("Gamma")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Gamma").fill("1")
    page.get_by_label("Gamma").press("Enter")
    expect(page.get_by_role("heading", name="Network of held.csv")).to_be_visible()

    for listing, outcome in (("Datasets", "needed by"), ("Models", None), ("Datasets", None)):
        follow(page, listing)
        expect(page.get_by_role("heading", name=listing)).to_be_visible()
        row = page.get_by_role("row", name="held.csv")
        row.get_by_role("button", name="Delete").click()
        expect(row).to_contain_text(outcome) if outcome else expect(row).to_have_count(0)
    page.goto(page.url.replace("datasets", "networks/gone"))
    expect(page.get_by_role("alert")).to_contain_text("There is no network 'gone'")


def test_it_asks_for_a_key_when_the_server_wants_one(visit, tmp_path):
    with hosting(tmp_path, 0, api_keys="lab:s3cret") as api:
        page = visit(api, "/models", refusals=(401,))
        page.get_by_label("API key").fill("wrong")
        press(page, "Continue")
        expect(page.get_by_text("That key is not known")).to_be_visible()
        page.get_by_label("API key").fill("s3cret")
        press(page, "Continue")
        expect(page.get_by_text("There are no networks yet")).to_be_visible()
        page.reload()
        expect(page.get_by_text("There are no networks yet")).to_be_visible()
        press(page, "Forget key")
        expect(page.get_by_label("API key")).to_be_visible()


def test_a_gaussian_network_opens_without_chances(visit, server):
    page = visit(server, server.network(rating_frame(), method="glasso"))
    expect(page.get_by_text("glasso on spearman correlations")).to_be_visible()
    press(page, "item1")
    expect(page.get_by_role("cell", name="item2", exact=True)).to_have_count(2)
    expect(page.get_by_label("State of item1")).to_have_count(0)


def test_chances_that_are_far_from_the_data_come_with_their_warning(visit, server):
    page = visit(server, server.network(item_frame(60, 12)))
    expect(page.get_by_text("This network is far from its data")).to_be_visible()

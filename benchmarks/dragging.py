"""How smoothly the page drags a node of a large network, in headless Chromium with no GPU."""

import shutil

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.measure import print_head, print_row
from spinet.maths.ising.random_networks import random_model
from tests.support.server import Client

_NODE = "document.querySelector('.canvas')._cyreg.cy.nodes()[0]"
_RECORD = """() => {
    window.frames_ = [];
    const note = (time) => (window.frames_.push(time), requestAnimationFrame(note));
    requestAnimationFrame(note);
}"""


def beside_an_idle_page(api: Client) -> None:
    model = random_model("random", 0.1, 100, np.random.default_rng(0))
    known = {"weights": model.weights.tolist(), "thresholds": model.thresholds.tolist()}
    url = api.imported(known | {"nodes": [f"item {j}" for j in range(100)]})
    n_edges = np.count_nonzero(np.triu(model.weights))
    print_head(f"100 nodes, {n_edges} edges", "Median frame, ms", "95th percentile")
    with sync_playwright() as playwright:
        options = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.goto(f"{api.base_url}/#{url.removeprefix('/v1')}")
        page.get_by_text("the chances are simulated").wait_for()
        page.evaluate(_RECORD)

        def report(name: str) -> None:
            frames = np.diff(page.evaluate("frames_.splice(0)"))
            print_row(name, *np.percentile(frames, [50, 95]).round(1))

        page.wait_for_timeout(2000)
        report("idle")
        box, start = (
            page.locator(".canvas").bounding_box(),
            page.evaluate(f"{_NODE}.renderedPosition()"),
        )
        assert box
        x, y = box["x"] + start["x"], box["y"] + start["y"]
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 120, y, steps=120)
        assert page.evaluate(f"{_NODE}.grabbed()")
        report("dragging")

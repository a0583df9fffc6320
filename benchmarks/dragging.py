"""How smoothly the page drags a node of a large network, in headless Chromium with no GPU."""

import shutil

import numpy as np
from playwright.sync_api import sync_playwright

from app.ising.analyses.graphs import random_model
from benchmarks.measure import print_head, print_row
from tests.support.server import Client

# Presses on a node, moves it on every frame, and returns the milliseconds between the frames.
_DRAG = """async (moves) => {
    const canvas = document.querySelector(".canvas"), box = canvas.getBoundingClientRect();
    const node = canvas._cyreg.cy.nodes()[0], { x, y } = node.renderedPosition();
    const mouse = (type, offset) => canvas.dispatchEvent(new MouseEvent(type,
        { bubbles: true, buttons: 1, clientX: box.x + x + offset, clientY: box.y + y }));
    const times = [];
    if (moves) mouse("mousedown", 0);
    for (let frame = 0; frame < 120; frame++) {
        if (moves) mouse("mousemove", frame);
        times.push(await new Promise(requestAnimationFrame));
    }
    if (moves && node.renderedPosition().x < x + 100) throw new Error("it did not move");
    return times.slice(1).map((time, at) => time - times[at]);
}"""


def beside_an_idle_page(api: Client) -> None:
    model = random_model("random", 0.1, 100, np.random.default_rng(0))
    known = {"weights": model.weights.tolist(), "thresholds": model.thresholds.tolist()}
    url = api.imported(known | {"nodes": [f"item {j}" for j in range(100)]})
    print_head(
        f"100 nodes, {len(list(model.edges()))} edges", "Median frame, ms", "95th percentile"
    )
    with sync_playwright() as playwright:
        options = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.goto(f"{api.base_url}/#{url.removeprefix('/v1')}")
        page.get_by_text("the chances are simulated").wait_for()
        for name, moves in (("idle", False), ("dragging", True)):
            print_row(name, *np.percentile(page.evaluate(_DRAG, moves), [50, 95]).round(1))

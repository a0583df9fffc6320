"""What a user does on the page, in a test's words."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

# Cytoscape.js keeps its instance on its container.
GRAPH = "document.querySelector('.canvas')._cyreg.cy"
JARGON = re.compile(r"JSON|curl|`|/v[12]\b|SPINET_|\b[0-9a-f]{16}\b|undefined|\bNaN\b|\[object")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    link = page.get_by_role("link", name=name, exact=True).first
    old = link.evaluate_handle("() => document.querySelector('h1')")
    link.click()
    page.wait_for_function("old => !old.isConnected", arg=old)


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def see_heading(page, name):
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def see_figure(page, description):
    expect(page.get_by_role("img", name=description)).to_be_visible()


def see_no_jargon(page):
    text = page.locator("main").evaluate("main => main.innerText")
    text = re.sub(r"(?m)^JSON( Lines)?$", "", text)  # among the formats that a file can have
    assert not JARGON.search(text), text
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def downloaded(page, name):
    with page.expect_download() as waiting:
        press(page, name)
    return waiting.value.path().read_bytes()


def downloaded_table(page):
    return pd.read_csv(io.BytesIO(downloaded(page, "Download the table")))


def choose_file(page, label, name, content):
    buffer = content.encode() if isinstance(content, str) else content
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "", "buffer": buffer})


def drop(page, name, text):
    see(page, "Drop a file here")
    script = """([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
    }"""
    transfer = page.evaluate_handle(script, [name, text])
    page.dispatch_event(".drop", "drop", {"dataTransfer": transfer})


def shown_object(page, collection):
    """The address in the API of what the page shows."""
    page.wait_for_url(re.compile(f"#/{collection}/"))
    return "/v1" + re.search(rf"/{collection}/\w+", page.url)[0]


def chance_of(page, node):
    answer = page.get_by_label(f"Answer to {node}", exact=True)
    return page.get_by_role("row").filter(has=answer).locator("td.number")


def warning(page, text):
    return page.get_by_role("list", name="Warnings").get_by_role("listitem").filter(has_text=text)


def planned(page):
    """Wait until the form shows the plan for its latest change."""
    expect(page.get_by_role("status")).to_have_attribute("aria-busy", "false")


def form_of(visit, server, frame, **options):
    dataset = server.upload(frame.to_csv(index=False))
    page = visit(server, f"/datasets/{dataset['id']}/network", **options)
    planned(page)
    return page


def use_as(page, column, use):
    page.get_by_label(f"Use of {column}", exact=True).select_option(label=use)

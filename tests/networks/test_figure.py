from itertools import combinations

import numpy as np
import pytest
from matplotlib.transforms import Bbox

from spinet.analyses.recovery.graphs import random_model
from spinet.core.drawing.canvas import picture
from spinet.core.drawing.fonts import families_for
from spinet.networks.figure import draw_network
from spinet.networks.fitted import FittedNetwork
from spinet.networks.model import Estimate


def network_of(names, density):
    model = random_model("random", density, len(names), np.random.default_rng(0))
    return FittedNetwork.of(names, Estimate(model, {}, []), {"settings": {}}).view


@pytest.mark.parametrize(("p", "density"), [(1, 0), (5, 1), (19, 0), (19, 0.3), (70, 0.05)])
@pytest.mark.parametrize(
    "name",
    [
        "x{}",
        "trouble_sleeping_{}",
        "过去两周内是否经常感到情绪低落或绝望 {}",
        "Трудности " * 9 + "{}",
    ],
)
def test_no_text_covers_other_text_or_another_node(p, density, name):
    def check(network):
        figure = draw_network(network)
        (axes,) = figure.axes
        boxes = [text.get_window_extent() for text in [*axes.texts, *figure.legends]]
        assert not any(a.fully_overlaps(b) for a, b in combinations(boxes, 2))
        circles = [path.get_extents(axes.transData) for path in axes.collections[-1].get_paths()]
        for text, box in zip(axes.texts, boxes, strict=False):
            covered = [c for c in circles[1::2] if box.fully_overlaps(Bbox.expanded(c, 0.7, 0.7))]
            assert len(covered) <= text.get_text().isdigit()
        assert len(axes.texts) in (p, 3 * p)
        return figure

    picture("svg", check, network_of([name.format(j) for j in range(p)], density))


def test_a_png_says_when_the_server_has_no_font_for_a_name():
    unassigned, figures = "\U0001fa00\U00018b00\U00030000", []
    assert families_for(["größe", "сон"]) == (["DejaVu Sans", "sans-serif"], True)
    assert not families_for([unassigned])[1]

    def keep(network):
        figures.append(draw_network(network))
        return figures[-1]

    picture("png", keep, network_of(["a", unassigned], 1))
    assert "no font" in figures[0].texts[0].get_text()

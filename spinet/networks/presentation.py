"""How a network is shown."""

from spinet.core.presentation import Presentation, frame_of
from spinet.networks.figure import NetworkFigureOptions, draw_network
from spinet.networks.view import Edge, NetworkView

NETWORK_PRESENTATION: Presentation[NetworkView] = Presentation(
    table=lambda network: frame_of(network.edges, Edge),
    figure=draw_network,
    figure_options=NetworkFigureOptions,
)

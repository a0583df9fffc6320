"""What a child process of the tests has loaded before it is forked."""

import rdata  # noqa: F401

from app.api import factory  # noqa: F401
from app.jobs.registry import warm_up
from spinet.output import styled_figure  # noqa: F401

warm_up()

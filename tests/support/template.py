"""What a child process of the tests has loaded before it is forked."""

from app.jobs.registry import warm_up
from app.service import parsing, publishing, transfer  # noqa: F401

warm_up()

"""What a child process of the tests has loaded before it is forked."""

from app.api import factory  # noqa: F401
from app.jobs.registry import warm_up

warm_up()

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from app.api.problems import declared
from app.api.routing import TheService
from app.kinds.base import example

router = APIRouter(tags=["health"])


class Health(BaseModel):
    model_config = example(status="ok")

    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def is_alive() -> Health:
    """The process answers."""
    return Health()


@router.get("/readyz", responses=declared(503))
def is_ready(service: TheService) -> Health:
    """The database answers too."""
    service.check_ready()
    return Health()

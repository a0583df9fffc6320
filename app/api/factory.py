"""Builds the application."""

import asyncio

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from app import __version__
from app.api.access import KEYLESS_OWNER, Access
from app.api.metrics import Metrics
from app.api.middleware import Guard, Observer, UnderPrefix
from app.api.problems import install_handlers
from app.api.routes import (
    aliases,
    analyses,
    classifiers,
    datasets,
    evaluations,
    figures,
    health,
    jobs,
    networks,
    open_inference,
    page,
    transfer,
)
from app.api.turns import THREADS_PER_OWNER
from app.service.service import Service

_READABLE_HEADERS = (
    "Content-Disposition",
    "Location",
    "Preference-Applied",
    "Retry-After",
    "Spinet-Notices",
    "Spinet-Seed",
    "X-Request-Id",
)


def create_app(service: Service, access: Access) -> FastAPI:
    app: FastAPI = FastAPIOffline(
        title="Spinet",
        version=__version__,
        summary="Networks from questionnaires, and multi-label classifiers.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # it would call a public service
        # Its hooks could export users' rows.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    owners = {*service.settings.names_by_key().values()} or {KEYLESS_OWNER}
    app.state.service, app.state.metrics = service, Metrics(service)
    app.state.workspaces = {owner: service.workspace(owner) for owner in owners}
    app.state.turns = {owner: asyncio.Semaphore(THREADS_PER_OWNER) for owner in owners}

    install_handlers(app)
    modules = (
        datasets,
        jobs,
        networks,
        figures,
        classifiers,
        aliases,
        evaluations,
        open_inference,
        health,
        page,
    )
    for router in [module.router for module in modules] + analyses.routers + transfer.routers:
        app.include_router(router)
    _describe_keys(app, access)

    # The last one added is the outermost.
    app.add_middleware(Guard, access=access)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=("GET", "POST", "PUT", "PATCH", "DELETE"),
            allow_headers=("*",),
            expose_headers=_READABLE_HEADERS,
        )
    app.add_middleware(Observer, metrics=app.state.metrics)
    app.add_middleware(UnderPrefix, prefix=service.settings.root_path)
    return app


def _describe_keys(app: FastAPI, access: Access) -> None:
    """`Guard` checks them, where FastAPI does not see it."""
    plain = app.openapi

    def with_keys() -> dict[str, object]:
        document = plain()
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"key": []}]
        return document

    if access.needs_key:
        app.openapi = with_keys  # type: ignore[method-assign]

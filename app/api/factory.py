"""Builds the application."""

from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from fastapi_offline import FastAPIOffline

from app import __version__
from app.api.problems import install_handlers
from app.api.routes import (
    analyses,
    classifiers,
    datasets,
    evaluations,
    figures,
    health,
    jobs,
    networks,
)
from app.service.service import Service


def create_app(service: Service) -> FastAPI:
    app: FastAPI = FastAPIOffline(
        title="Spinet",
        version=__version__,
        summary="Ising networks and multi-label classifiers from yes/no data.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # it would call a public service
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    install_handlers(app)
    for module in (datasets, jobs, networks, figures, classifiers, evaluations, health):
        app.include_router(module.router)
    for router in analyses.routers:
        app.include_router(router)
    app.add_api_route("/", lambda: RedirectResponse("docs"), include_in_schema=False)
    return app

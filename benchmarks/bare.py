"""The service's peer: a FastAPI route that does nothing, with no log and no thread."""

import typer
import uvicorn
from fastapi import FastAPI


def main(host: str = "127.0.0.1", port: int = 8000, workers: int = 0) -> None:
    app = FastAPI()

    @app.get("/readyz")
    async def bare() -> dict[str, str]:
        return {"status": "ok"}

    uvicorn.run(app, host=host, port=port, access_log=False)


if __name__ == "__main__":
    typer.run(main)

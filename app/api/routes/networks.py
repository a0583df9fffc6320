from typing import Any

from fastapi import Response

from app.api.collections import add_collection_routes
from app.api.csv_answers import JSON_OR_CSV, WantsCsv, csv_response
from app.api.polling import SUBMISSION, Job, JobAnswers
from app.api.problems import declared
from app.api.routing import TheService, new_router
from app.kinds import network_queries as queries
from app.kinds.network import NETWORK_JOB, NetworkRequest
from app.kinds.network_import import NetworkImport, import_network
from app.kinds.network_object import NETWORK, Coding, Network, in_plus_minus_coding

router = new_router(NETWORK.collection)


@router.post("", **SUBMISSION)
async def estimate_network(answers: JobAnswers, body: NetworkRequest) -> Job:
    """Estimate an Ising network with eLasso."""
    return await answers.submit(NETWORK_JOB, body)


@router.post("/import", status_code=201, response_model=Network, responses=declared(413, 415))
def import_known_network(service: TheService, response: Response, body: NetworkImport) -> Any:
    network = service.catalogue.add(import_network(body, service.limits))
    response.headers["Location"] = f"{router.prefix}/{network.id}"
    return network


add_collection_routes(router, NETWORK, with_get=False)


@router.get("/{id}")
def get_network(service: TheService, id: str, coding: Coding = "01") -> Network:
    """Node-link JSON, as networkx and D3 read it. `pm1` gives the parameters for -1 and +1."""
    network = service.catalogue.get(NETWORK, id)
    assert isinstance(network, Network)
    if coding == "pm1":
        return in_plus_minus_coding(network, service.catalogue.load(NETWORK, id))
    return network


@router.post("/{id}/predict", responses=declared(413, 415))
def predict_nodes(service: TheService, id: str, body: queries.NodeRows) -> queries.NodePredictions:
    """For each node, P(node = 1) given the row's other known values."""
    return queries.predict(service.catalogue.load(NETWORK, id), body, service.limits)


@router.post("/{id}/probability", responses=declared(413, 415))
def row_probability(service: TheService, id: str, body: queries.NodeRows) -> queries.Probabilities:
    """The energy and the probability of complete rows."""
    return queries.probability(service.catalogue.load(NETWORK, id), body, service.limits)


@router.post("/{id}/sample", response_model=queries.Sample, responses=JSON_OR_CSV)
def sample_rows(service: TheService, id: str, body: queries.SampleRequest, as_csv: WantsCsv) -> Any:
    """Draw independent rows. With `Accept: text/csv`, the header `Spinet-Seed` has the seed."""
    sample = queries.sample(service.catalogue.load(NETWORK, id), body, service.limits)
    if as_csv:
        return csv_response(sample.columns, sample.rows, {"Spinet-Seed": str(sample.seed)})
    return sample

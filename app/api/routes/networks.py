from typing import Any, Literal

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from app.api.collections import add_collection_routes
from app.api.csv_answers import JSON_OR_CSV, csv_of_models, csv_response, wants_csv
from app.api.files import file_content, file_response
from app.api.polling import SUBMISSION, Job, JobAnswers
from app.api.problems import declared
from app.api.routing import TheWorkspace, as_json, new_router, workspace_of
from app.kinds import network_queries as queries
from app.kinds.analyses import measures
from app.kinds.network import NETWORK_JOB, NetworkRequest
from app.kinds.network_import import NetworkImport, import_network
from app.kinds.network_object import NETWORK, Coding, NamedModel, Network, in_plus_minus_coding
from app.publish import exports
from app.publish.exports import Cytoscape, Graphology

Format = Literal["node_link", "cytoscape", "graphology", "graphml", "csv"]

router = new_router(NETWORK.collection)


@router.post("", **SUBMISSION)
async def estimate_network(answers: JobAnswers, body: NetworkRequest) -> Job:
    """Estimate an Ising network."""
    return await answers.submit(NETWORK_JOB, body)


@router.post("/import", status_code=201, response_model=Network, responses=declared(413, 415))
def import_known_network(workspace: TheWorkspace, response: Response, body: NetworkImport) -> Any:
    network = workspace.catalogue.add(import_network(body, workspace.limits))
    response.headers["Location"] = f"{router.prefix}/{network.id}"
    return network


add_collection_routes(router, NETWORK, with_get=False)


@router.get(
    "/{id}",
    response_model=Network | Cytoscape | Graphology,
    responses=file_content("graphml", "csv"),
)
def get_network(
    workspace: TheWorkspace, id: str, format: Format = "node_link", coding: Coding = "01"
) -> Any:
    """Node-link JSON, as networkx and D3 read it. `pm1` gives the parameters for -1 and +1."""
    network = workspace.catalogue.get(NETWORK, id)
    if coding == "pm1":
        network = in_plus_minus_coding(network)
    match format:
        case "cytoscape":
            return exports.as_cytoscape(network)
        case "graphology":
            return exports.as_graphology(network)
        case "graphml":
            return file_response("graphml", exports.as_graphml(network), "network")
        case "csv":
            return csv_response(*exports.as_matrix(network))
    return network


@router.get("/{id}/centrality", response_model=measures.Centrality, responses=file_content("csv"))
def get_centrality(workspace: TheWorkspace, id: str, request: Request) -> Any:
    """Each node's centralities, raw and as z-scores, and its predictability."""
    centrality = measures.centrality(workspace.catalogue.get(NETWORK, id))
    return csv_of_models(centrality.nodes) if wants_csv(request) else centrality


@router.post("/{id}/bridges", response_model=measures.Bridges, responses=JSON_OR_CSV)
def get_bridges(
    workspace: TheWorkspace, id: str, body: measures.BridgeRequest, request: Request
) -> Any:
    """The centralities towards the other communities only."""
    bridges = measures.bridges(workspace.catalogue.load(NETWORK, id), body)
    return csv_of_models(bridges.nodes) if wants_csv(request) else bridges


@router.post("/{id}/predict", response_model=queries.NodePredictions, responses=declared(413, 415))
async def predict_nodes(request: Request, id: str, body: queries.NodeRows) -> Response:
    """For each node, P(node = 1) given the row's other known values."""
    workspace = workspace_of(request)

    def predict(network: NamedModel) -> Response:
        return as_json(queries.predict(network, body, workspace.limits))

    at_hand = workspace.catalogue.at_hand(NETWORK, id)
    if at_hand and queries.is_quick(at_hand, body):
        return predict(at_hand)
    return await run_in_threadpool(lambda: predict(workspace.catalogue.load(NETWORK, id)))


@router.post("/{id}/probability", responses=declared(413, 415))
def row_probability(
    workspace: TheWorkspace, id: str, body: queries.NodeRows
) -> queries.Probabilities:
    """The energy and the probability of complete rows."""
    return queries.probability(workspace.catalogue.load(NETWORK, id), body, workspace.limits)


@router.post("/{id}/sample", response_model=queries.Sample, responses=JSON_OR_CSV)
def sample_rows(
    workspace: TheWorkspace, id: str, body: queries.SampleRequest, request: Request
) -> Any:
    """Draw independent rows. With `Accept: text/csv`, the header `Spinet-Seed` has the seed."""
    sample = queries.sample(workspace.catalogue.load(NETWORK, id), body, workspace.limits)
    if wants_csv(request):
        return csv_response(sample.columns, sample.rows, {"Spinet-Seed": str(sample.seed)})
    return sample

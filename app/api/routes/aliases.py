from pydantic import Field

from app.api.problems import declared
from app.api.routing import Paging, TheWorkspace, new_router
from app.service.aliases import Alias, AliasSummary
from app.service.catalogue import Page
from spinet.core.schema import Request, example

router = new_router("aliases")


class AliasRequest(Request):
    model_config = example(classifier_id="51be7a03c8d9f426")

    classifier_id: str = Field(description="To roll back, give an earlier one from `history`.")


@router.get("")
def list_aliases(workspace: TheWorkspace, paging: Paging) -> Page[AliasSummary]:
    return workspace.aliases.page(paging.limit, paging.cursor)


@router.put("/{name}", responses=declared(413, 415))
def set_alias(workspace: TheWorkspace, name: str, body: AliasRequest) -> Alias:
    """Make or switch a name that works in place of a classifier's id, under /v1 and /v2."""
    return workspace.aliases.point(name, body.classifier_id)


@router.get("/{name}")
def get_alias(workspace: TheWorkspace, name: str) -> Alias:
    return workspace.aliases.get(name)


@router.delete("/{name}", status_code=204)
def delete_alias(workspace: TheWorkspace, name: str) -> None:
    """Remove the name and its history. The classifiers stay."""
    workspace.aliases.delete(name)

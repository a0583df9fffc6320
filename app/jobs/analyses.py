"""A kind of job and of stored object for each analysis whose results are kept."""

from typing import Any

from pydantic import BaseModel, Field, create_model

from app.jobs.kind import Ids, JobKind
from app.jobs.objects import NewObject, ObjectType, Stored, example_of, fields_of, stored_example
from spinet.analyses import all_analyses
from spinet.analyses.common.analysis import Analysis
from spinet.core.schema import Concluding, example


def _job_kind(analysis: Analysis[Any, Any], collection: str) -> JobKind:
    id_fields: dict[str, Any] = dict.fromkeys(map(analysis.id_field, analysis.inputs), str)
    some_ids = dict.fromkeys(id_fields, "27d5f80e3b1c9a46")
    source: dict[str, Any] = {}
    if len(id_fields) > 1:
        described = Field(None, description="The network whose rows were split, if they were.")
        source["network_id"] = (str | None, described)
        further: Any = Field(
            [], exclude_if=lambda ids: not ids, description="From a third group on."
        )
        source["other_networks"] = (list[str], further)

    def stored(model: type[BaseModel]) -> Any:
        shown = (
            stored_example(**some_ids, **example_of(model)) if model is analysis.result else None
        )
        bases = (model, Stored)
        return create_model(
            model.__name__,
            __base__=bases,
            __config__=shown,
            __doc__=model.__doc__,
            **id_fields,
            **source,
        )

    def with_ids(request: type[BaseModel]) -> Any:
        shown = example(**some_ids, **example_of(request))
        return create_model(request.__name__, __base__=request, __config__=shown, **id_fields)

    def store(ids: Ids, result: BaseModel) -> NewObject:
        return kept.new(fields_of(result) | dict(ids))

    view = stored(analysis.result)
    summary = stored(analysis.summary) if analysis.summary else view
    kept = ObjectType(analysis.name, collection, view, summary)
    return JobKind(analysis, with_ids(analysis.request), kept, store)


def as_in_the_library(analysis: Analysis[Any, Any], stored: BaseModel) -> Concluding:
    """Convert a stored result to the library's class, which another process can import."""
    result: Concluding = analysis.result.model_validate(stored.model_dump(by_alias=True))
    return result


ANALYSIS_JOBS = {
    name: _job_kind(analysis, analysis.collection)
    for name, analysis in all_analyses().items()
    if analysis.collection
}

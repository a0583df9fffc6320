"""What can be asked of a training."""

from pydantic import Field

from spinet.core.schema import Request, Seeded, example
from spinet.data.prepare.labels import LabelRequest
from spinet.data.prepare.recode import Recode
from spinet.multilabel.settings import Method, MethodSettings, Objective, Preset, Unlabelled


class LabelFields(Request):
    model_config = example(labels=["tags"])

    labels: list[str] | None = Field(
        None,
        min_length=1,
        description="Binary columns, or one of tags. By default, the file's own.",
    )
    tag_separator: str | None = Field(None, min_length=1, description="Found if left out.")
    recode: dict[str, Recode] | None = Field(
        None, description='Which values of a label column mean yes, as in {"*": {"ones": [1]}}.'
    )

    def label_request(self) -> LabelRequest:
        return LabelRequest(self.labels, self.tag_separator, self.recode or {})


class TrainingFields(LabelFields, Seeded):
    features: list[str] | None = Field(
        None, description="By default, all other columns, less IDs and dates."
    )
    exclude: list[str] | None = Field(None, description="Columns to leave out.")
    unlabelled: Unlabelled = Field(
        "keep", description="Whether a row with no label is an example of having none, or left out."
    )


class MethodFields(Request):
    method: Method = Field("gkl", description="GKL, or a method to compare it with.")
    preset: Preset = Field("auto", description="`paper` has the GKL paper's SVMs as members.")
    k: int | None = Field(None, ge=1, description="The size of a labelset.")
    n_models: int | None = Field(None, ge=1, description="The number of members.")
    ridge: float | None = Field(None, ge=0, le=1e12, description="The paper's B.")
    hypergraph: float | None = Field(None, ge=0, le=1e12, description="The paper's C.")
    objective: Objective = Field("hamming", description="What the thresholds are chosen for.")
    min_precision: float | None = Field(
        None, gt=0, le=1, description="In place of `objective`: the most recall at this precision."
    )
    embeddings: bool = Field(
        False, description="Adds the sentence encoder that SPINET_EMBEDDING_MODEL names to texts."
    )
    unlabelled: Unlabelled = Field("keep", description="`drop` learns only from rows with a label.")

    def settings(self, seed: int | None) -> MethodSettings:
        return MethodSettings(seed=seed, **self.model_dump(include=set(MethodFields.model_fields)))


class ClassifierRequest(MethodFields, TrainingFields):
    model_config = example(labels=["tags"])

"""What can be asked of a training."""

from pydantic import Field

from spinet.core.schema import Request, example
from spinet.maths.multilabel.settings import Method, MethodSettings, Objective, Preset, Unlabelled
from spinet.plan.training import TrainingFields


class MethodFields(Request):
    method: Method = Field("gkl", description="GKL, or a method to compare it with.")
    preset: Preset = Field("auto", description="`paper` has the GKL paper's SVMs as members.")
    k: int | None = Field(None, ge=1, description="The size of a labelset.")
    n_models: int | None = Field(None, ge=1, description="The number of members.")
    ridge: float | None = Field(None, ge=0, le=1e12, description="The paper's B.")
    hypergraph: float | None = Field(None, ge=0, le=1e12, description="The paper's C.")
    objective: Objective = Field(
        "balanced",
        description="What the thresholds are chosen for. `balanced` is micro plus macro F1.",
    )
    min_precision: float | None = Field(
        None, gt=0, le=1, description="In place of `objective`: the most recall at this precision."
    )
    embeddings: bool = Field(
        False, description="Adds the sentence encoder that SPINET_EMBEDDING_MODEL names to texts."
    )
    unlabelled: Unlabelled | None = Field(
        "keep", description="`drop` uses only the rows with a label."
    )

    single_label: bool | None = Field(
        None, description="Gives each row one label. By default, if every training row has one."
    )

    def settings(self, seed: int | None) -> MethodSettings:
        return MethodSettings(seed=seed, **self.model_dump(include=set(MethodFields.model_fields)))


class ClassifierRequest(MethodFields, TrainingFields):
    model_config = example(labels=["tags"])

"""A sentence encoder on ONNX Runtime. The operator names it, never a request or a model file."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from pydantic_settings import BaseSettings, SettingsConfigDict
from sklearn.preprocessing import normalize

from spinet.compute.threads import stop_if_interrupted
from spinet.core.arrays import Array
from spinet.core.errors import ConflictError, InvalidInputError, quoted

_FILES = "onnx/model.onnx", "tokenizer.json"
_MOST_TOKENS = 256
_BATCH = 32


class EmbeddingSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SPINET_", env_ignore_empty=True)

    embedding_model: str = "Xenova/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Embedding:
    """What a classifier records of its encoder."""

    model: str
    digest: str

    @staticmethod
    def of_settings() -> "Embedding":
        name = EmbeddingSettings().embedding_model
        return Embedding(name, _load(name).digest)

    def __call__(self, texts: Sequence[str]) -> Array:
        """A row of unit length for each text, and zeros for an empty one."""
        return self.encoder()(texts)

    def encoder(self) -> "_Encoder":
        name = EmbeddingSettings().embedding_model
        cure = (
            f"Set SPINET_EMBEDDING_MODEL to {quoted(self.model)} or a copy of it, or train again."
        )
        try:
            encoder = _load(name)
        except ConflictError as error:
            message = f"This classifier needs the encoder {quoted(self.model)}. {error}"
            raise ConflictError(message).as_case("no-encoder") from None
        if encoder.digest != self.digest:
            raise ConflictError(
                f"This classifier was trained with the encoder {quoted(self.model)}, and the files "
                f"of {quoted(name)} differ from the ones that it had. {cure}"
            ).as_case("no-encoder")
        return encoder


def check_installed() -> None:
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        message = 'Embeddings need an extra: pip install "spinet[embeddings]".'
        raise InvalidInputError(message, "/embeddings").as_case("no-encoder")


class _Encoder:
    def __init__(self, network: Path, tokenizer: Path) -> None:
        from onnxruntime import InferenceSession
        from tokenizers import Padding, Tokenizer, Truncation

        self.digest = hashlib.sha256(network.read_bytes() + tokenizer.read_bytes()).hexdigest()
        self._session = InferenceSession(network, providers=["CPUExecutionProvider"])
        self._tokenise = partial(
            Tokenizer.from_file(str(tokenizer)).compile().encode_batch,
            padding=Padding(),
            truncation=Truncation(_MOST_TOKENS),
        )

    def __call__(self, texts: Sequence[str]) -> Array:
        order = np.argsort([len(text) for text in texts], kind="stable")  # so that few need padding
        batches = np.array_split(order, 1 + (len(texts) - 1) // _BATCH)
        vectors = np.concatenate(
            [self._mean_tokens([texts[at] for at in batch]) for batch in batches]
        )
        has_text = np.array([bool(text) for text in texts])
        embedded: Array = normalize(vectors[np.argsort(order)]) * has_text[:, None]
        return embedded

    def _mean_tokens(self, texts: list[str]) -> Array:
        stop_if_interrupted()
        encoded = self._tokenise(texts)
        mask = np.array([encoding.attention_mask for encoding in encoded], np.int64)
        inputs = {
            "input_ids": np.array([encoding.ids for encoding in encoded], np.int64),
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(mask),
        }
        wanted = {needed.name: inputs[needed.name] for needed in self._session.get_inputs()}
        means: Array = (self._session.run(None, wanted)[0] * mask[..., None]).sum(axis=1)
        return means


@cache
def _load(name: str) -> _Encoder:
    """`name` is a folder, or a model on the Hugging Face Hub."""
    try:
        check_installed()
        from huggingface_hub import hf_hub_download

        is_folder = Path(name).is_dir()
        return _Encoder(
            *(
                Path(name, file) if is_folder else Path(hf_hub_download(name, file))
                for file in _FILES
            )
        )
    except InvalidInputError as error:
        raise ConflictError(str(error)).as_case("no-encoder") from None
    except Exception as error:  # the three libraries share no class of error
        raise ConflictError(
            f"The encoder {quoted(name)} cannot be loaded ({type(error).__name__}). Set "
            f"SPINET_EMBEDDING_MODEL to a model or a folder that has {' and '.join(_FILES)}."
        ).as_case("no-encoder") from error

"""Every kind of feature. A column gets the first that suits it."""

from spinet.data.features.embedding import Embedding
from spinet.data.features.kind import Kind
from spinet.data.features.number import Number
from spinet.data.features.one_hot import OneHot
from spinet.data.features.text import Text, Vocabulary
from spinet.data.features.words import Words

FEATURE_KINDS: tuple[type[Kind], ...] = (Number, Text, OneHot)
STORED_CLASSES = (*FEATURE_KINDS, Vocabulary, Embedding, Words)

"""Every kind of feature. A column gets the first that suits it."""

from spinet.data.features.kind import Encoder
from spinet.data.features.number import Number
from spinet.data.features.one_hot import OneHot
from spinet.data.features.words import Words

FEATURE_KINDS: tuple[type[Encoder], ...] = (Number, Words, OneHot)

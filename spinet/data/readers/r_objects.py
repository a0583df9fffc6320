"""One of R's objects, as rdata parses it. Its converter would drop attributes such as `label`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import rdata

from spinet.data.readers.assemble import as_name


@dataclass(frozen=True)
class RObject:
    parsed: Any
    encoding: str

    @property
    def type(self) -> str:
        """Such as VEC for a list, STR, REAL or S4."""
        return str(self.parsed.info.type.name)

    @property
    def values(self) -> Any:
        """Those of an atomic vector, whatever its class and shape."""
        return self._convert(replace(self.parsed, attributes=None))

    @property
    def items(self) -> list["RObject"]:
        """Those of a list."""
        return [replace(self, parsed=item) for item in self.parsed.value]

    @cached_property
    def attributes(self) -> dict[str, "RObject"]:
        return replace(self, parsed=self.parsed.attributes).by_tag()

    def by_tag(self) -> dict[str, "RObject"]:
        """The members of a pairlist, such as a workspace."""
        members, link = {}, self.parsed
        while link is not None and link.info.type.name == "LIST":
            members[str(self._convert(link.tag))] = replace(self, parsed=link.value[0])
            link = link.value[1]
        return members

    def listed(self, attribute: str) -> list[Any]:
        """An attribute's values. None at all if it is absent."""
        found = self.attributes.get(attribute)
        return found.as_list() if found else []

    def as_list(self) -> list[Any]:
        if self.type == "VEC":
            return [value for item in self.items for value in item.as_list()]
        is_atomic = self.type in ("LGL", "INT", "REAL", "STR")
        return np.ma.asarray(self.values).tolist() if is_atomic else []

    def names(self, attribute: str = "names") -> list[str]:
        return [as_name(name) for name in self.listed(attribute)]

    def column_names(self) -> list[str]:
        """Those of a matrix, if it has any."""
        both = self.attributes.get("dimnames") or self.attributes.get("Dimnames")
        return [as_name(name) for name in both.items[1].as_list()] if both else []

    def _convert(self, parsed: Any) -> Any:
        return rdata.conversion.convert(parsed, {}, default_encoding=self.encoding)

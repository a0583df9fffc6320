"""What a user can tell the readers, to override what they detect."""

import codecs
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, field_validator

Format = Literal[
    "csv", "tsv", "json", "jsonl", "arff", "svmlight", "xlsx", "xls", "ods",
    "sav", "dta", "rds", "rdata", "parquet", "npy", "npz",
]  # fmt: skip

DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}


class ReadOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    format: Format | None = Field(None, description="By default, it is told from the content.")
    delimiter: str | None = Field(
        None, description="One character, or comma, semicolon, tab, space."
    )
    encoding: str | None = Field(None, description="Such as utf-8, cp1251 or shift_jis.")
    header: bool | NonNegativeInt | None = Field(
        None, description="true, false, or the number of the line that holds the column names."
    )
    sheet: str | None = Field(
        None,
        description="A sheet's name or number, an R object's name, an array's, or a zipped file's.",
    )
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark.")
    missing_values: list[str] = Field(
        [], description="More values that mean missing, such as 99,-9 or refused."
    )
    default_missing: bool = Field(True, description="With false, NA and the like are plain text.")

    @field_validator("header", mode="before")
    @classmethod
    def _digits_are_a_line(cls, given: object) -> object:
        return (
            int(given)
            if isinstance(given, str) and given.isdecimal() and len(given) < 10
            else given
        )

    @field_validator("delimiter")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        delimiter = DELIMITER_NAMES.get(given or "", given)
        if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n\0'):
            raise ValueError("give one character, or comma, semicolon, tab or space")
        return delimiter

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, given: str | None) -> str | None:
        if given is None:
            return None
        try:
            "a".encode(given)
        except (LookupError, ValueError):
            raise ValueError("no such text encoding; try utf-8, utf-16 or cp1252") from None
        return codecs.lookup(given).name

    @field_validator("missing_values")
    @classmethod
    def _split_lists(cls, given: list[str]) -> list[str]:
        return [value for values in given for value in values.split(",")]

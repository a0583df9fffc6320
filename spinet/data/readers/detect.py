"""Tell a file's format from its content. Its name decides only where content could be either."""

import re
from pathlib import PurePath

from spinet.core.errors import UnreadableFileError, listing
from spinet.data.readers import svmlight
from spinet.data.readers.options import Format

_SIGNATURES: dict[bytes, Format] = {
    rb"\xd0\xcf\x11\xe0": "xls",
    rb"\$FL[23]": "sav",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": "dta",
    rb"RD[XA][23]\n": "rdata",
    rb"X\n\x00\x00\x00[\x02\x03]|A\r?\n[23]\r?\n[0-9]{6}\r?\n": "rds",
    rb"PAR1[\x00-\x1f]": "parquet",
    rb"\x93NUMPY": "npy",
}
_ARFF = re.compile(r"(?:\s*+%[^\r\n]*+)*+\s*+@(?:relation|attribute)\b", re.IGNORECASE)
_JSON = re.compile(
    r"""\s*+(?:(?://|/\*).*\s*+)*+(?:\{\s*+["'}]|\[\s*+(?:[\[{"\]]|(?:-?[0-9.]+|true|false|null)\s*+,))"""
)
_MARKUP = re.compile(r"\s*+<(?:\?xml|!doctype|html|table|labels)\b", re.IGNORECASE)
_SUFFIXES: dict[str, Format] = {
    ".svm": "svmlight",
    ".svmlight": "svmlight",
    ".libsvm": "svmlight",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}


def binary_format(head: bytes) -> Format | None:
    if head.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff")):
        raise UnreadableFileError("This is a PDF or a picture. Save the table as CSV or xlsx.")
    return next((name for magic, name in _SIGNATURES.items() if re.match(magic, head)), None)


def zip_format(members: list[str]) -> Format:
    if any(name.startswith("xl/") for name in members):
        return "xlsx"
    if "content.xml" in members:
        return "ods"
    if members and all(name.endswith(".npy") for name in members):
        return "npz"
    raise UnreadableFileError(
        f"This zip archive holds {listing(members)}. Send the data file alone, as it is or gzipped."
    )


def text_format(data: bytes, name: str) -> Format:
    head = data[: 1 << 20].decode(errors="ignore")
    if not head.strip():
        raise UnreadableFileError("The file is empty. Check the export, and send it again.")
    if _ARFF.match(head):
        return "arff"
    if _JSON.match(head):
        return "json"
    if _MARKUP.match(head):
        raise UnreadableFileError(
            "This is XML or a web page. Save the table as CSV or xlsx. MULAN's XML goes in "
            "`labels_file`, beside the data."
        )
    if _is_svmlight(head):
        return "svmlight"
    return _SUFFIXES.get(PurePath(name.lower().removesuffix(".gz")).suffix, "csv")


def _is_svmlight(head: str) -> bool:
    lines = [text for line in head.splitlines() if (text := line.partition("#")[0].strip())][:20]
    if lines and svmlight.HEADER.fullmatch(lines[0]):
        del lines[0]
    rows = [svmlight.ROW.fullmatch(line) for line in lines]
    # A CSV's header and rows also fit as bare labels, so most rows must have features.
    with_features = sum(bool(row and row["features"]) for row in rows)
    starts_well = bool(
        rows and rows[0] and (rows[0]["features"] or not re.search("[A-Za-z]", lines[0]))
    )
    return starts_well and 2 * with_features >= len(rows)

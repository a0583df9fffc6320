"""Write a data frame in each format, with that format's usual library."""

import gzip
import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import arff
import pandas as pd
import pyreadstat
import rdata
import xlwt


def through_file(suffix, write):
    with TemporaryDirectory() as folder:
        path = Path(folder, f"file{suffix}")
        write(path)
        return path.read_bytes()


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("split")["data"]


def objects(frame):
    return [dict(zip(frame, row, strict=True)) for row in records(frame)]


def xls(frame):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("data")
    for i, row in enumerate([list(frame), *records(frame)]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(buffer)
    return buffer.getvalue()


def as_arff(frame):
    kinds = [(n, "NUMERIC" if pd.api.types.is_numeric_dtype(frame[n]) else "STRING") for n in frame]
    return arff.dumps({"relation": "r", "attributes": kinds, "data": records(frame)}).encode()


def for_r(frame):
    return frame.astype(
        {n: "string[python]" for n in frame if not pd.api.types.is_numeric_dtype(frame[n])}
    )


def csv(frame, encoding="utf-8", **options):
    return frame.to_csv(index=False, **options).encode(encoding)


WRITERS = {
    "csv": csv,
    "csv.gz": lambda f: gzip.compress(csv(f)),
    "European csv": lambda f: csv(f, "utf-8-sig", sep=";", decimal=",", lineterminator="\r\n"),
    "Unicode text": lambda f: csv(f, "utf-16", sep="\t", na_rep="NA"),
    "quoted csv": lambda f: csv(f, quoting=1),
    "json": lambda f: json.dumps(objects(f)).encode(),
    "json columns": lambda f: json.dumps(f.to_dict("list")).encode(),
    "json split": lambda f: json.dumps(f.to_dict("split"), indent=2).encode(),
    "json keyed": lambda f: json.dumps(f.to_dict()).encode(),
    "json rows": lambda f: json.dumps({"columns": list(f), "rows": records(f)}).encode(),
    "jsonl": lambda f: "\n".join(map(json.dumps, objects(f))).encode(),
    "arff": as_arff,
    "xlsx": lambda f: through_file(".xlsx", lambda p: f.to_excel(p, index=False)),
    "xlsx.gz": lambda f: gzip.compress(WRITERS["xlsx"](f)),
    "ods": lambda f: through_file(".ods", lambda p: f.to_excel(p, index=False)),
    "xls": xls,
    "sav": lambda f: through_file(".sav", lambda p: pyreadstat.write_sav(f, p)),
    "dta": lambda f: through_file(".dta", lambda p: f.to_stata(p, write_index=False, version=118)),
    "rds": lambda f: through_file(".rds", lambda p: rdata.write_rds(p, for_r(f))),
    "rdata": lambda f: through_file(
        ".rda", lambda p: rdata.write_rda(p, {"d": for_r(f)}, compression="xz")
    ),
    "parquet": lambda f: f.to_parquet(),
}

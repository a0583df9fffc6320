#!/bin/sh
# Installs the project in the working folder into a new environment at $1.
# It is a script so that CI can run what the image runs.
set -eu
python3 -m venv "$1"
"$1/bin/pip" install --quiet --no-cache-dir --constraint constraints.txt ".[dask,embeddings]"

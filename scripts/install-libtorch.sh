#!/bin/sh
# Installs libtorch 2.4 for the cargo feature `torch`, and prints the variables that a build needs:
#
#     eval "$(scripts/install-libtorch.sh [FOLDER])"
#     cargo install --path . --features torch
#
# It takes conda-forge's CPU build if micromamba is at hand. Otherwise it takes the libraries out of
# PyTorch's own package with pip, which needs Python 3.8 to 3.12, and on Linux includes CUDA.
# A second run finds the folder and only prints.
set -eu

folder=${1:-${XDG_CACHE_HOME:-$HOME/.cache}/checklist-libtorch}
mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
variables=$folder/variables.sh

quoted() {
    printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

if [ ! -f "$variables" ]; then
    if command -v micromamba >/dev/null; then
        libtorch=$folder/conda
        abi=1
        micromamba create --yes --quiet --prefix "$libtorch" \
            --override-channels --channel conda-forge 'libtorch=2.4.*=cpu*' >&2
    elif python3 -m pip --version >/dev/null 2>&1; then
        libtorch=$folder/pip/torch
        abi=0
        python3 -m pip install --quiet --upgrade --target "$folder/pip" 'torch==2.4.*' >&2
    else
        echo "install-libtorch.sh needs micromamba, or python3 with pip" >&2
        # Makes the caller's `eval` fail too.
        echo false
        exit 1
    fi
    # Written last, so that an install that broke off is done again.
    echo "export LIBTORCH=$(quoted "$libtorch") LIBTORCH_CXX11_ABI=$abi" >"$variables"
fi
cat "$variables"

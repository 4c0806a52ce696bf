#!/usr/bin/env bash
# Installs the Python package with pip, and runs the tests in src/tests/python on what was installed.
set -euo pipefail

GELATIN=$(realpath "$1")
GELATIN_BUILD=$(realpath --relative-to=. "$(dirname "$GELATIN")")
python=${PYTHON:-/usr/bin/python3}
site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
export GELATIN GELATIN_BUILD PYTHONPATH=$site PYTHONDONTWRITEBYTECODE=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
export PIP_ROOT_USER_ACTION=ignore

"$python" -m pip install --quiet --no-index --no-deps --no-build-isolation --target "$site" ./src/python
"$python" -m pytest -q -rA -W error -p no:cacheprovider src/tests/python |
    sed -E 's/^PASSED/ok/; s/^(FAILED|ERROR) /not ok /'

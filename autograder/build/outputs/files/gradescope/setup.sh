#!/usr/bin/env bash
# Installs into a virtual environment, because Gradescope's own harness needs the system Python as it is.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
umask 022

if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-venv libseccomp2
fi
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --quiet --no-cache-dir --no-compile -r "$root/source/requirements.txt"
"$root/venv/bin/python" -m pip uninstall --quiet --yes pip setuptools

# Fail the image's build, rather than a student, if the reference misses full marks here. This also compiles what runs.
cd "$root/source"
env -u PYTHONDONTWRITEBYTECODE MPLCONFIGDIR="$root/venv/matplotlib" "$root/venv/bin/python" -m autograder.runtime.gradescope --rehearse

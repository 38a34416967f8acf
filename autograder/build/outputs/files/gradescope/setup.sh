#!/usr/bin/env bash
# Provides a Python and libraries of our own, because Gradescope's harness needs the system's as they are.
set -euo pipefail
root=$(cd "${AUTOGRADER_ROOT:-/autograder}" && pwd)
pythons=(@PYTHONS@)  # those that will do, the best first
python=$root/venv/bin/python
umask 022

tools=$(mktemp -d)  # nothing in here stays in the image
trap 'rm -rf "$tools"' EXIT
cd "$tools"
export PIP_CACHE_DIR=${PIP_CACHE_DIR:-$tools/cache} UV_CACHE_DIR=${UV_CACHE_DIR:-$tools/cache}
export PIP_ROOT_USER_ACTION=ignore UV_LINK_MODE=copy
export UV_PYTHON_INSTALL_DIR=$root/python  # not under root's home: student code runs as another user

uv() { "$tools/uv/bin/uv" --quiet "$@"; }

stop() {
    echo "Error: $1" >&2
    exit 1
}

install_system_packages() {
    if python3 -c 'import ctypes, pip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
        return
    elif command -v apt-get >/dev/null; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-pip libseccomp2
    else
        dnf install -y python3-pip libseccomp
    fi
}

pip_install() { python3 -m pip install --quiet --disable-pip-version-check --only-binary :all: "$@"; }

# uv is one program that needs no Python, but the pip of an old image cannot read its wheel.
install_uv() {
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 8))' || pip_install --target "$tools/pip" pip==21.3.1
    PYTHONPATH=$tools/pip pip_install --target "$tools/uv" --ignore-requires-python 'uv>=0.9,<0.15'
}

# uv takes a Python that is installed, or fetches one. If the best cannot be fetched, neither can the others.
make_environment() {
    uv venv --clear --python "${pythons[0]}" "$root/venv" && return
    for version in "${pythons[@]:1}"; do
        if UV_PYTHON_DOWNLOADS=never uv venv --clear --python "$version" "$root/venv" 2>/dev/null; then
            echo "Warning: Python ${pythons[0]} could not be fetched, so $version will grade. Build the image again." >&2
            return
        fi
    done
    stop "Python ${pythons[0]} is not installed and could not be fetched, and no Python on this image can take its place."
}

# The author's versions are the resolver's first choice, and give way where this Python has no wheel for them.
resolve() {
    local build=${UV_TORCH_BACKEND:++$UV_TORCH_BACKEND}  # PyTorch's own index has only versions such as 2.13.0+cpu
    sed -E "s/^torch(vision|audio)?==.*/&$build/" "$root/source/versions.txt" >pins.txt
    uv pip compile --python "$python" --output-file pins.txt "$root/source/requirements.txt" "$@" >/dev/null
}

install_libraries() {
    { resolve --only-binary :all: 2>/dev/null || resolve; } && uv pip sync --python "$python" pins.txt
}

# Tests, sources, manuals and windows. Gradescope copies the image for every submission.
remove_what_never_runs() {
    cd "$root"/venv/lib/python3.*/site-packages
    find numpy matplotlib mpl_toolkits -type f \
        \( -name '*.pyi' -o -name '*.[ach]' -o -path '*/tests/test_*' -o -path '*/tests/data/*' \) -delete
    find . -type f \( -path './fontTools/*.c' -o -path './fontTools/*.so' -o -name '*avif*.so*' \) -delete
    local linked
    linked=$(ldd "$python" || true)
    for home in "$root"/python/cpython-*; do
        rm -rf "$home"/{include,share} "$home"/lib/{itcl,tcl,tk,thread}[0-9]*
        rm -rf "$home"/lib/python3.*/{config-*,ensurepip,idlelib,pydoc_data,site-packages/pip*,test,tkinter,turtledemo}
        for library in "$home"/lib/lib{python,tcl,tk}*; do
            [[ $linked == *"${library##*/}"* ]] || rm -f "$library"
        done
    done
}

install_system_packages
install_uv
make_environment
# PyPI's PyTorch brings gigabytes of CUDA, so it is the last resort, for where PyTorch's own index is out of reach.
if ! UV_TORCH_BACKEND=${UV_TORCH_BACKEND:-cpu} install_libraries; then
    echo "Warning: trying again with PyPI alone." >&2
    install_libraries ||
        stop "The libraries cannot be installed on $("$python" -V). Change python or libraries in assignment.toml."
fi
remove_what_never_runs

# Fail the image's build, rather than a student, if the reference misses full marks here. This also compiles what runs.
chmod go-rwx "$root/source"
cd "$root/source"
MPLCONFIGDIR="$root/venv/matplotlib" "$python" -E -m autograder.runtime.gradescope.rehearse

#!/bin/sh
# Installs what is missing on Debian or Ubuntu: `make setup`. The arguments are the goals that make
# is to build next; the tests' tools are left out if none of them needs those.
set -eu

# The tools that make will run, as in config.mk. Each may be several words.
python=${PYTHON:-python3}
cc=${CC:-cc}
case ${cc##*/} in
mpi*) mpicc=${MPICC:-$cc} ;;
*) mpicc=${MPICC:-mpicc} ;;
esac
missing=
missing_in_python=

# need PACKAGES COMMAND...: the packages are missing if the command fails.
need() {
    packages=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $packages"
}

# Open MPI's wrapper adds its include path only if it sees a word that is not an option, such as c.
finds_header() {
    echo "#include <$2>" | $1 -x c -E - >/dev/null 2>&1
}

# need_compiler PACKAGES COMPILER HEADER: the packages are no help with a compiler of another name.
need_compiler() {
    finds_header "$2" "$3" && return
    case $2 in
    cc | gcc | mpicc) missing="$missing $1" ;;
    *)
        echo "setup: $2 does not run, or cannot find $3. Only gcc and Open MPI can be installed." >&2
        exit 1
        ;;
    esac
}

# need_module MODULE PACKAGE: a Python of the user's own does not see the system's packages.
need_module() {
    $python -c "import $1" 2>/dev/null && return
    if $python -c 'import sys; sys.exit(sys.prefix == "/usr")' 2>/dev/null; then
        missing_in_python="$missing_in_python $2"
    else
        missing="$missing python3-${2#py}"
    fi
}

# The one test that uses this module also looks in the system's Python.
has_lammps_module() {
    $python -c 'import lammps' || /usr/bin/python3 -c 'import lammps'
}

need_compiler "gcc libc6-dev" "$cc" stdio.h
[ "${MPI:-1}" = 0 ] || need_compiler "openmpi-bin libopenmpi-dev" "$mpicc" mpi.h
[ "${ZLIB:-1}" = 0 ] || need zlib1g-dev finds_header "$cc" zlib.h
case "$*" in
*tables* | *benchmark* | '' | *test* | *fuzz*)
    need python3 command -v "${python%% *}"
    need lammps command -v lmp
    need lammps-data test -d /usr/share/lammps/potentials
    need_module matplotlib matplotlib
    ;;
esac
case "$*" in
'' | *test* | *fuzz*)
    need cmake command -v ctest
    need lammps-examples test -d /usr/share/lammps/examples
    need python3-lammps has_lammps_module
    need_module yaml pyyaml
    need_module ase ase
    [ "${MPI:-1}" = 0 ] || need_module mpi4py mpi4py
    need_module MDAnalysis mdanalysis
    ;;
esac

[ -n "$missing$missing_in_python" ] || echo "setup: nothing is missing"
if [ -n "$missing" ]; then
    if ! command -v apt-get >/dev/null; then
        echo "setup: this system has no apt-get. Install its equivalents of:$missing" >&2
        exit 1
    fi
    echo "setup: installing$missing"
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    # shellcheck disable=SC2086 # one word for each package
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi
if [ -n "$missing_in_python" ]; then
    echo "setup: installing$missing_in_python with the pip of $python"
    # shellcheck disable=SC2086 # one word for each package
    $python -m pip install --quiet $missing_in_python
fi

# shellcheck shell=bash
# Sourced by the scripts that install the system tests' programs from conda-forge.

# conda_env FOLDER PACKAGE... installs the packages there. Does nothing if it is up to date.
conda_env() {
  local folder=$1 micromamba=${MAMBA_EXE:-micromamba} action=create
  shift
  [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
  if ! command -v "$micromamba" >/dev/null; then
    cat >&2 <<TEXT
$0 needs micromamba, a single program that installs without root.
Get it as https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html describes, and put it on PATH.
TEXT
    return 1
  fi
  echo "Installing $* in $folder" >&2
  [[ ! -d $folder/conda-meta ]] || action=install
  "$micromamba" "$action" --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 || return
  # Written last, so an interrupted installation is tried again.
  echo "$*" >"$folder/packages"
}

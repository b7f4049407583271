# shellcheck shell=bash
# Sourced by the scripts that install Debian packages. A command is given as COMMAND:PACKAGE.

# Prints the package of each command that is missing.
missing_packages() {
  local pair
  for pair in "$@"; do
    command -v "${pair%%:*}" >/dev/null || echo "${pair#*:}"
  done
}

# Fails, saying what to install, if a command is missing.
list_missing() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  echo "Missing: ${missing[*]}. With root on Debian or Ubuntu: sudo apt-get install ${missing[*]}" >&2
  return 1
}

# Installs these packages. Fails where there is no apt, or no right to use it.
install_packages() {
  local sudo=(env)
  ((EUID == 0)) || sudo=(sudo -n env)
  command -v apt-get >/dev/null && "${sudo[@]}" true 2>/dev/null || return
  echo "Installing $*" >&2
  # One repository that is down should not stop an install from the others.
  "${sudo[@]}" apt-get -qq update || true
  "${sudo[@]}" DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$@" >/dev/null
}

# Installs the package of each command that is missing, or says how to.
need_packages() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}" || list_missing "$@"
}

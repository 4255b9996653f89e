# shellcheck shell=bash
# Finds and installs what the build needs from the system. Sourced by ./blindsum and the scripts here.

say() { printf 'blindsum: %s\n' "$*" >&2; }

has() { command -v "$1" >/dev/null; }

# Prints the directory of a JDK 17, the newest on which Cassandra 5.0 runs.
find_jdk() {
  local home on_path=
  if has javac; then on_path=$(readlink -f "$(command -v javac)"); fi
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/*; do
    if [[ -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="17[."]' "$home/release"; then
      printf '%s\n' "$home"
      return
    fi
  done
  return 1
}

# Prints what is missing from the lists given. A list has a Debian package on each line, and may
# name a program that will do in its place: "cmake|cmake".
missing_packages() {
  local list entry
  for list in "$@"; do
    [[ -f $list ]] || continue
    while read -r entry; do
      if [[ $entry == *'|'* ]] && has "${entry#*|}"; then continue; fi
      entry=${entry%|*}
      if ! has dpkg-query; then
        say "This is not Debian: see to it that the equivalent of $entry is installed."
      elif [[ $(dpkg-query -W -f '${db:Status-Status}' "$entry" 2>/dev/null) != installed* ]]; then
        printf '%s\n' "$entry"
      fi
    done < <(sed 's/#.*//' "$list" | grep -o '[^[:space:]]\+')
  done
}

# Installs Debian packages, or fails and prints the command that would.
install_packages() {
  (($# > 0)) || return 0
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  if ((EUID != 0)); then
    if [[ -t 0 ]]; then apt=(sudo "${apt[@]}"); else apt=(sudo -n "${apt[@]}"); fi
  fi
  if [[ ${BLINDSUM_INSTALL:-yes} != no ]] && has apt-get && has "${apt[0]}"; then
    say "Installing system packages: $*"
    "${apt[@]}" update </dev/null >&2 || say "Some package lists could not be updated."
    if "${apt[@]}" install -y --no-install-recommends "$@" </dev/null >&2; then return 0; fi
  fi
  say "Some system packages are missing, and could not be installed. Run this, then try again:"
  printf '  sudo apt-get update && sudo apt-get install -y %s\n' "$*" >&2
  return 1
}

# Installs a JDK, Maven and the packages in the lists given, and points JAVA_HOME at that JDK.
prepare_system() {
  local packages=()
  find_jdk >/dev/null || packages+=(openjdk-17-jdk-headless)
  has mvn || packages+=(maven)
  mapfile -t -O "${#packages[@]}" packages < <(missing_packages "$@" | sort -u)
  install_packages "${packages[@]}" || return
  JAVA_HOME=$(find_jdk) || { say "Found no JDK 17. Point JAVA_HOME at one."; return 1; }
  export JAVA_HOME
}

# shellcheck shell=bash
# Sourced by bin/blocktune and scripts/setup: finds the MPI launcher and Open MPI's Java bindings, or makes those.

user_mpi=${BLOCKTUNE_MPI_HOME:-${HOME:-}/.blocktune/openmpi}

# find_mpi RANK sets `mpirun`, and `bindings` to the folder of the mpi.jar that came with it. Either may be empty.
# A rank must match the MPI that started it, which is first on its PATH. With an empty RANK, the user's own build goes first.
find_mpi() {
  local prefix folder
  mpirun=$(command -v mpirun || command -v mpiexec) || true
  if [[ -x $user_mpi/bin/mpirun && (-z $1 || -z $mpirun) ]]; then
    mpirun=$user_mpi/bin/mpirun
  fi
  bindings=
  [[ -n $mpirun ]] || return 0
  prefix=$(readlink -f "$mpirun")
  for folder in "${prefix%/*/*}"/lib{,64}; do
    [[ -n $bindings || ! -f $folder/mpi.jar ]] || bindings=$folder
  done
}

# debian_bindings FOLDER VERSION makes mpi.jar from Debian's source package, since Debian ships only the native half.
# It needs no root, and leaves the machine's apt settings alone.
debian_bindings() (
  local out=$1 version=$2 native package file
  package=$(dpkg-query -W -f '${source:Package}=${source:Version}' openmpi-bin 2>/dev/null) || exit
  [[ $package == *"=$version-"* ]] || exit
  native=$(PATH=$PATH:/sbin ldconfig -p | awk '/libmpi_java\.so/ && !found++ { print $NF }')
  [[ -n $native ]] || exit
  echo "Making the Java bindings of Open MPI $version" >&2
  scratch=$(mktemp -d) && cd "$scratch" || exit
  trap 'rm -rf "$scratch"' EXIT
  mkdir -p parts lists/partial cache classes
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ ! -f $file ]] || sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"parts/${file##*/}"
  done
  local apt=(apt-get -qq -o "Dir::Etc::SourceParts=$PWD/parts" -o Dir::Etc::SourceList=/dev/null
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o "APT::Sandbox::User=$(id -un)")
  # Third parties' repositories often have no sources, which must not stop the download from Debian's.
  "${apt[@]}" update >log 2>&1 || true
  # A mirror drops old revisions of a package, but any revision of the same upstream version serves.
  if ! { "${apt[@]}" source --download-only "$package" || "${apt[@]}" source --download-only openmpi; } >>log 2>&1; then
    tail -n 5 log >&2
    exit 1
  fi
  # The native half is copied, so that the two halves stay a pair, in the archive too.
  tar -xf "openmpi_$version".orig.tar.?z --no-same-owner --wildcards --no-wildcards-match-slash \
    '*/LICENSE' '*/ompi/mpi/java/java/*.java' &&
    javac -nowarn --release 17 -d classes ./*/ompi/mpi/java/java/*.java &&
    jar cf mpi.jar -C classes . &&
    cp "$native" libmpi_java.so &&
    mv ./*/LICENSE libmpi_java.so mpi.jar "$out/"
)

# build_openmpi PREFIX ARCHIVE [CONFIGURE_OPTION...] builds Open MPI from source. An empty ARCHIVE is downloaded.
build_openmpi() (
  local prefix=$1 archive=$2 jdk
  shift 2
  local url=https://download.open-mpi.org/release/open-mpi/v4.1/openmpi-4.1.8.tar.bz2
  local sha256=466f68e3132a1dc02710cc2011fafced8336d98359fa2dae4dddcfd5719f12a9
  local log=$prefix.log
  jdk=$(readlink -f "$(command -v javac)")
  jdk=${jdk%/*/*}
  mkdir -p "${prefix%/*}"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT

  if [[ -z $archive ]]; then
    archive=$scratch/${url##*/}
    echo "Downloading $url" >&2
    curl -fsSL --retry 2 -o "$archive" "$url" ||
      fail "the download failed. Fetch that file on another machine, and run: scripts/setup --user ${url##*/}"
    sha256sum --check --status <<<"$sha256  $archive" ||
      fail "the download's SHA-256 is not $sha256, so it was not used. Try again, or give a source archive."
  fi
  mkdir "$scratch/source"
  if ! tar -xf "$archive" -C "$scratch/source" --strip-components=1 ||
    [[ ! -x $scratch/source/configure || ! -d $scratch/source/ompi/mpi/java ]]; then
    fail "$archive is not a source archive of Open MPI 4.1 or 5.0. Later versions have no Java bindings."
  fi

  echo "Building Open MPI in $prefix. This takes some minutes; the log is $log" >&2
  cd "$scratch/source" || exit
  export MAKEFLAGS=${MAKEFLAGS:--j$(nproc)}
  # The prefix option lets mpirun find itself on other hosts. Installing through DESTDIR means that a build which is cut
  # short leaves nothing that looks installed.
  if ! {
    ./configure "--prefix=$prefix" --enable-mpi-java "--with-jdk-dir=$jdk" --with-slurm \
      --enable-mpirun-prefix-by-default --disable-mpi-fortran --disable-oshmem --disable-io-romio \
      --disable-dependency-tracking "$@" && make && make install "DESTDIR=$scratch/staged"
  } >"$log" 2>&1; then
    tail -n 15 "$log" >&2
    fail "Open MPI did not build. The whole log is $log"
  fi
  rm -rf "$prefix.new"
  mv "$scratch/staged$prefix" "$prefix.new"
  [[ ! -e $prefix ]] || mv "$prefix" "$(mktemp -d "$prefix.old.XXXX")"
  mv "$prefix.new" "$prefix"
)

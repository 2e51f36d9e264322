# Installs what cuport needs and the machine lacks. Sourced by the other scripts, which set `root`.
# Packages come from apt: system-wide for root or with passwordless sudo, else unpacked under .tools/.

tools="$root/.tools"
nvrtc_wheel="nvidia-cuda-nvrtc==13.0.88"

say() { echo "cuport: $*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

# Makes the packages that were unpacked without root usable.
use_unpacked() {
    [ -d "$tools/root" ] || return 0
    local libraries="$tools/root/usr/lib/$(uname -m)-linux-gnu:$tools/root/lib/$(uname -m)-linux-gnu"
    export PATH="$PATH:$tools/root/usr/bin"
    export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$libraries"
}

# apt-get, with its lists and downloads in a folder of ours.
private_apt() {
    apt-get -qq -o Debug::NoLocking=1 -o Dir::State::Lists="$tools/apt/lists" -o Dir::Cache="$tools/apt/cache" "$@"
}

unpack_packages() {
    mkdir -p "$tools/apt/lists/partial" "$tools/apt/cache/archives/partial" "$tools/root"
    private_apt update
    private_apt install -y --download-only --no-install-recommends "$@"
    local package
    for package in "$tools"/apt/cache/archives/*.deb; do
        [ -f "$package" ] && dpkg-deb -x "$package" "$tools/root"
    done
    rm -rf "$tools/apt"
    use_unpacked
}

is_root() { [ "$(id -u)" = 0 ]; }
can_install() { is_root || sudo -n true 2>/dev/null; }

install_packages() {
    has apt-get || fail "install these with your package manager, then run this again: $*"
    if can_install; then
        say "installing $*"
        local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
        is_root || apt=(sudo -n "${apt[@]}")
        "${apt[@]}" update
        "${apt[@]}" install -y --no-install-recommends "$@"
    else
        say "unpacking $* into $tools"
        unpack_packages "$@"
    fi >&2
}

# The translator lays ports out with it.
need_rustfmt() {
    rustfmt --version >/dev/null 2>&1 || rustup component add rustfmt || fail "install rustfmt, then run this again"
}

need_rust() {
    has cargo || PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    has cargo || fail "cargo is not installed; get Rust from https://rustup.rs"
    has cc && return
    can_install || fail "Rust needs a linker; as root, run: apt-get install gcc libc6-dev"
    install_packages gcc libc6-dev
}

has_clang() {
    local name version
    for name in clang-{19..30} clang; do
        has "$name" || continue
        version=$("$name" -dumpversion 2>/dev/null) && [ "${version%%.*}" -ge 19 ] 2>/dev/null && return
    done
    return 1
}

need_clang() {
    [ -n "${CUPORT_CLANG:-}" ] || has_clang && return
    install_packages clang-19
    has_clang || fail "clang 19 does not run here; set CUPORT_CLANG to a clang 19 or later"
}

# Sets `crates` to what cargo can build. Open MPI does not work unpacked, so without root its tests are skipped.
need_mpi() {
    crates=(--workspace)
    has mpicc && has mpirun && return
    if can_install; then
        install_packages libopenmpi-dev openmpi-bin libclang-19-dev
    else
        say "SKIPPED: the MPI tests need libopenmpi-dev, openmpi-bin and libclang-19-dev"
        crates+=(--exclude cuport-mpi)
        export CUPORT_WITHOUT_MPI=1
    fi
}

# NVRTC needs no GPU, so the tests compile every kernel with it.
need_nvrtc() {
    [ -n "${CUPORT_NVRTC:-}" ] && return
    local library="$tools/nvrtc/nvidia/cu13/lib/libnvrtc.so.13"
    if [ ! -f "$library" ]; then
        python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip ca-certificates
        say "downloading $nvrtc_wheel into $tools"
        rm -rf "$tools/nvrtc" "$tools/nvrtc.partial"
        PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$tools/root/usr/lib/python3/dist-packages" \
            python3 -m pip install --quiet --no-deps --only-binary :all: --target "$tools/nvrtc.partial" "$nvrtc_wheel" >&2
        mv "$tools/nvrtc.partial" "$tools/nvrtc"
    fi
    export CUPORT_NVRTC="$library"
}

use_unpacked

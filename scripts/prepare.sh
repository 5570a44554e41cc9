# shellcheck shell=bash
# The set-up that play, check and systemd/install share. They set `checkout` and source this file.
: "${checkout:?}"

say() { printf 'olsen: %s\n' "$*" >&2; }

fail() {
    say "$@"
    exit 1
}

on_a_pi() { [[ -e /etc/rpi-issue ]] || grep -qas 'Raspberry Pi' /proc/device-tree/model; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

need_64_bits() {
    [[ $(getconf LONG_BIT) == 64 ]] ||
        fail "this system is 32-bit, and the recogniser is not. Use Raspberry Pi OS Lite (64-bit)."
}

apt_get() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -q -o DPkg::Lock::Timeout=300 "$@" >&2 </dev/null
}

runtime_packages=(python3 python3-venv ca-certificates libatomic1 libportaudio2 alsa-utils espeak-ng)
# Raspberry Pi OS has lgpio. Debian itself has not, and asking for it would fail the whole install.
if [[ -e /etc/rpi-issue ]] || { on_a_pi && apt-cache show python3-lgpio &>/dev/null; }; then
    runtime_packages+=(python3-lgpio)
fi

# Installs those of the named packages that are missing.
install_packages() {
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if command -v apt-get >/dev/null; then
        say "installing ${missing[*]}"
        apt_get update || say "could not refresh the package lists; trying with the old ones"
        apt_get install -y --no-install-recommends "${missing[@]}" && return
    fi
    say "could not install these Debian packages. With a network, run as root: apt install ${missing[*]}"
    return 1
}

# The system's own Python comes first, since python3-lgpio is built for it.
find_python() {
    local python
    for python in /usr/bin/python3 python3 python3.13 python3.12 python3.11; do
        if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    fail "found no Python 3.11 or later with venv. Use Debian or Raspberry Pi OS 12 or later."
}

make_venv() {
    local python options=(--clear)
    python=$(find_python) || exit
    if on_a_pi; then options+=(--system-site-packages); fi # lgpio has no wheel for Python 3.13
    "$python" -m venv "${options[@]}" "$1" >&2 ||
        fail "could not make $1. Check that the disk has room and that you may write there."
}

# pip_install VENV ARGUMENTS...: in the checkout, with the versions of the lock.
pip_install() (
    cd "$checkout" || exit
    # As variables, since they must reach pip's builds too: the first in an old pip, the second in a new.
    export PIP_CONSTRAINT=requirements.lock PIP_BUILD_CONSTRAINT=requirements.lock
    # /tmp may be in memory, of which a Pi Zero has too little.
    TMPDIR=${TMPDIR:-/var/tmp} "$1/bin/python" -m pip install \
        --quiet --disable-pip-version-check --prefer-binary --use-pep517 "${@:2}" >&2 </dev/null
)

# prepare_checkout runtime|dev: brings .venv up to date, and uses no network if it already is.
prepare_checkout() {
    local venv=$checkout/.venv project=. wanted
    local stamp=$venv/olsen-has-$1
    [[ $1 == runtime ]] || project=".[$1]"
    # A venv stops working when its folder moves or its Python is replaced.
    if ! "$venv/bin/python" -c 'import pip' 2>/dev/null ||
        [[ -e $venv/olsen-made-in && $(<"$venv/olsen-made-in") != "$checkout" ]]; then
        make_venv "$venv"
        echo "$checkout" >"$venv/olsen-made-in"
    fi
    wanted=$(cat "$checkout"/{pyproject.toml,requirements.lock} | sha256sum)
    [[ -x $venv/bin/olsen && -e $stamp && $(<"$stamp") == "$wanted" ]] && return
    say "installing Olsen's Python packages in $venv; the first time, this takes some minutes"
    if ! pip_install "$venv" --editable "$project"; then
        [[ -x $venv/bin/olsen && -e $stamp ]] ||
            fail "could not install the Python packages. Check the network and the disk, and try again."
        say "could not update the Python packages; going on with those that are there"
        return
    fi
    echo "$wanted" | tee "$stamp" >"$venv/olsen-has-runtime"
}

# Runs the given `olsen setup` command. The game works without the models that it fetches.
fetch_models() {
    "$@" >&2 </dev/null || say "warning: the optional models were not set up; going on without them"
}

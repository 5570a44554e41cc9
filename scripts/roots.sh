# shellcheck shell=bash
# What the try-* scripts share. They work in a scratch folder, and change nothing outside it.
checkout=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/prepare.sh
source "$checkout/scripts/prepare.sh"

if ((EUID != 0 || $# == 0)); then fail "usage: sudo $0 SCRATCH_FOLDER"; fi
mkdir -p "$1"
scratch=$(readlink -f "$1")

# expect DESCRIPTION COMMAND...
expect() {
    "${@:2}" || fail "FAILED: $1"
    echo "ok: $1"
}

not() { ! "$@"; }

copy_checkout() {
    rm -rf "$1" && mkdir -p "$1"
    git -C "$checkout" ls-files -z --cached --others --exclude-standard |
        tar -C "$checkout" --null --ignore-failed-read -T - -c | tar -C "$1" -x
}

# make_root FOLDER SUITE: a minimal Debian, from a kept archive after the first time.
make_root() {
    local archive=$scratch/$2.tar
    rm -rf --one-file-system "$1"
    if [[ -e $archive ]]; then
        mkdir "$1" && tar -C "$1" -xf "$archive"
    else
        unshare --mount debootstrap --variant=minbase "$2" "$1" >"$scratch/debootstrap.log"
        printf '#!/bin/sh\nexit 101\n' >"$1/usr/sbin/policy-rc.d" # packages start no daemons
        chmod +x "$1/usr/sbin/policy-rc.d"
        tar -C "$1" -cf "$archive" .
    fi
    cp /etc/ssl/certs/ca-certificates.crt "$1/etc/host-ca.crt"
}

# in_root FOLDER COMMAND...: with its own mounts and processes, trusting what the host trusts.
in_root() {
    unshare --mount --pid --fork --mount-proc="$1/proc" chroot "$1" /usr/bin/env -i \
        PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
        PIP_CERT=/etc/host-ca.crt SSL_CERT_FILE=/etc/host-ca.crt "${@:2}"
}

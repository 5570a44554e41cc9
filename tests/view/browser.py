"""Debian's Chromium, kept off the network."""

import shutil

PHONE = {"width": 390, "height": 700}
PHONE_ON_ITS_SIDE = {"width": 800, "height": 350}
TABLET = {"width": 1080, "height": 740}
TABLET_UPRIGHT = {"width": 810, "height": 1010}

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")

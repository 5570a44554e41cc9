"""The join address as a QR code."""

import io

import segno

_QUIET_ZONE = 2  # modules of margin; a screen needs less than paper


def terminal_qr(text: str) -> str:
    """Half blocks without colour codes. The light modules are drawn, as a dark terminal needs."""
    drawing = io.StringIO()
    segno.make_qr(text).terminal(drawing, compact=True, border=_QUIET_ZONE)
    return drawing.getvalue().rstrip("\n")


def svg_qr(text: str) -> bytes:
    drawing = io.BytesIO()
    segno.make_qr(text).save(drawing, kind="svg", light="white", omitsize=True)
    return drawing.getvalue()

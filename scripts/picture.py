"""Photographs the real page during the demo game, for the manual. It needs the dev extra."""

import base64
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

PICTURE = Path(__file__).resolve().parents[1] / "docs/table-view.png"
_SETTLED_MS = 900
_PHONE_FRAME = "width: 300px; margin: 8px; border: 6px solid #222; border-radius: 22px"


def photographs(phone: Page, printed: Iterator[dict[str, object]]) -> Iterator[bytes]:
    def after(**fields: object) -> bytes:
        next(line for line in printed if fields.items() <= line.items())
        phone.wait_for_timeout(_SETTLED_MS)
        return phone.screenshot()

    view = next(printed)
    phone.goto(f"{view['url']}#{view['code']}")
    yield after(top="hjerter 5")
    phone.get_by_role("button", name="Hjerter", exact=True).tap()
    phone.wait_for_timeout(_SETTLED_MS)
    yield phone.screenshot()
    phone.go_back()
    yield after(kind="ruling")
    yield after(phase="over")


def main() -> None:
    with tempfile.NamedTemporaryFile("w") as settings, sync_playwright() as driver:
        print('[view]\nhost = "127.0.0.1"\nport = 0', file=settings, flush=True)
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        phone = browser.new_page(viewport={"width": 375, "height": 667}, has_touch=True)
        olsen = Path(sys.executable).with_name("olsen")
        command = [str(olsen), "demo", "--view", "--json", "--config", settings.name]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as demo:
            try:
                shots = list(photographs(phone, map(json.loads, demo.stdout or ())))
            finally:
                demo.terminate()
        sources = (f"data:image/png;base64,{base64.b64encode(shot).decode()}" for shot in shots)
        images = "".join(f'<img src="{source}" style="{_PHONE_FRAME}">' for source in sources)
        sheet = browser.new_page(viewport={"width": 1400, "height": 700})
        sheet.set_content(f'<div style="display: inline-flex">{images}</div>')
        sheet.locator("div").screenshot(path=PICTURE, omit_background=True)


if __name__ == "__main__":
    main()

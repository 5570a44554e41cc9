// The sheet with the volume, the invitation and the way to shut other phones out.

import { byId } from "./dom.js";
import { request } from "./link.js";
import { closeSheets, openSheet, shown, tap } from "./taps.js";

const volume = byId("volume");
const status = byId("more-status");
const showVolume = () => (byId("volume-value").textContent = `${volume.value} av 10`);
let sliding = false;
let sending = false;

async function showInvitation() {
  const { code } = await request("invitation");
  byId("address").textContent = location.host;
  byId("invitation-code").textContent = `${code.slice(0, 3)} ${code.slice(3)}`;
  byId("invitation-qr").src = `api/invitation.svg?${Date.now()}`;
}

const showProblem = (error) => (status.textContent = error.message);

async function shutOut() {
  if (!confirm("Vil du stenge ute alle andre telefoner?")) return;
  const { saved } = await request("shut-out", {});
  await showInvitation();
  status.textContent = `De andre er stengt ute.${saved ? "" : " Dommeren fikk ikke lagret det, så det gjelder bare til neste omstart."}`;
}

// The code changes only with a restart or a shutting out, and both break the link.
export function refreshInvitation() {
  if (byId("more").open) showInvitation().catch(showProblem);
}

export function drawMore(state) {
  if (!sliding) volume.value = state.volume;
  showVolume();
  byId("pause").disabled = state.phase !== "playing";
  byId("repeat").disabled = state.phase === "resting";
}

export function openMore() {
  sliding = false;
  drawMore(shown());
  status.replaceChildren();
  openSheet(byId("more"));
  refreshInvitation();
}

// One at a time, or a second step of the slider would be made on the table before the first.
async function setVolume() {
  if (sending) return;
  sending = true;
  while (Number(volume.value) !== shown().volume && (await tap("volume", { volume: Number(volume.value) })));
  sending = sliding = false;
  drawMore(shown());
}

volume.addEventListener("input", () => {
  sliding = true;
  showVolume();
});
for (const letGo of ["change", "pointerup", "pointercancel"]) volume.addEventListener(letGo, setVolume);
byId("shut-out").addEventListener("click", () => shutOut().catch(showProblem));
for (const name of ["repeat", "pause"]) {
  byId(name).addEventListener("click", () => {
    closeSheets();
    tap(name);
  });
}

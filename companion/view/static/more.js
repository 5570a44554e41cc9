// The sheet with the volume, the invitation and the way to shut other phones out.

import { byId } from "./dom.js";
import { request } from "./link.js";
import { closeSheets, openSheet, shown, tap } from "./taps.js";

const TAPS = { repeat: "repeat", pause: "pause", "start-practice": "practice", "forget-practice": "forget-practice" };
const volume = byId("volume");
const status = byId("more-status");
const showVolume = () => (byId("volume-value").textContent = `${volume.value} av 10`);
let sliding = false;
let sending = false;
let isMissing = false; // the invitation, for lack of contact

// Asking for it lets a new phone in after too many wrong codes. A refresh does not.
async function showInvitation(route = "invitation") {
  const { code } = await request(route);
  byId("address").textContent = location.host;
  byId("invitation-code").textContent = `${code.slice(0, 3)} ${code.slice(3)}`;
  byId("invitation-qr").src = `api/invitation.svg?${Date.now()}`;
}

async function fetchInvitation(route) {
  const wasMissing = isMissing;
  isMissing = false;
  try {
    await showInvitation(route);
    if (wasMissing) status.replaceChildren();
  } catch (error) {
    isMissing = true;
    status.textContent = error.message;
  }
}

async function shutOut() {
  if (!confirm("Vil du stenge ute alle andre telefoner?")) return;
  const { saved } = await request("shut-out", {});
  await fetchInvitation();
  isMissing = false;
  status.textContent = `De andre er stengt ute.${saved ? "" : " Dommeren fikk ikke lagret det, så det gjelder bare til neste omstart."}`;
}

// The code changes only with a restart or a shutting out, and both break the link.
export function refreshInvitation() {
  if (byId("more").open) fetchInvitation("invitation?refresh");
}

export function drawMore(state) {
  if (isMissing) refreshInvitation();
  if (!sliding) volume.value = state.volume;
  showVolume();
  byId("pause").disabled = state.phase !== "playing";
  byId("start-practice").disabled = byId("forget-practice").disabled = state.phase === "playing";
  byId("repeat").disabled = state.phase === "resting";
}

export function openMore() {
  sliding = isMissing = false;
  drawMore(shown());
  status.replaceChildren();
  openSheet(byId("more"));
  fetchInvitation();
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
byId("shut-out").addEventListener("click", () => shutOut().catch(() => (status.textContent = "Fikk ikke stengt ute de andre. Prøv igjen.")));
for (const [id, name] of Object.entries(TAPS)) {
  byId(id).addEventListener("click", () => {
    closeSheets();
    tap(name);
  });
}

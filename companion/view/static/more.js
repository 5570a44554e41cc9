// The sheet with the volume, the invitation and the way to shut other phones out.

import { byId } from "./dom.js";
import { request } from "./link.js";
import { closeSheets, tap } from "./taps.js";

const volume = byId("volume");
const status = byId("more-status");
const showVolume = () => (byId("volume-value").textContent = `${volume.value} av 10`);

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

export function openMore(state) {
  volume.value = state.volume;
  showVolume();
  byId("pause").disabled = state.phase !== "playing";
  status.replaceChildren();
  byId("more").showModal();
  showInvitation().catch(showProblem);
}

volume.addEventListener("input", showVolume);
volume.addEventListener("change", () => tap("volume", { volume: Number(volume.value) }));
byId("shut-out").addEventListener("click", () => shutOut().catch(showProblem));
for (const name of ["repeat", "pause"]) {
  byId(name).addEventListener("click", () => {
    closeSheets();
    tap(name);
  });
}

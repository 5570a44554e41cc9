// The link to the device. It mends itself after a restart, a pulled plug or a sleeping phone.

const SILENCE_MS = 7000; // the device sends at least every 2 s
const PATIENCE_MS = 9000; // the device gives a tap up after 8 s, so one that failed stays failed
const RETRY_MS = 1000;
const POLL_MS = 700;
const NO_CONTACT = "Får ikke kontakt med dommeren.";

class Refusal extends Error {
  constructor(message, status = 0, shutOut = false) {
    super(message);
    Object.assign(this, { status, shutOut });
  }
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const CLOCK_SAMPLES = 5;
let clockOffsets = [];

// Every sample is late by its own delay, so the largest offset is the truest.
export const deviceTime = () => Date.now() / 1000 + Math.max(...clockOffsets);

function timed(state) {
  clockOffsets = [...clockOffsets, state.clock - Date.now() / 1000].slice(-CLOCK_SAMPLES);
  return state;
}

// Posts the body if there is one. The error's message is fit to show.
export async function request(route, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(`api/${route}`, { ...post, signal: patience.signal });
    const answer = await response.json();
    const clock = response.headers.get("Olsen-Clock");
    if (response.ok) return clock ? timed({ ...answer, clock: Number(clock) }) : answer;
    throw new Refusal(answer.error, response.status, answer.shut_out);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(NO_CONTACT);
  } finally {
    clearTimeout(timer);
  }
}

// Resolves when the socket closes or falls silent. Safari can hang on one, so it polls until that has delivered.
function stream(onState) {
  return new Promise((resolve) => {
    const socket = new WebSocket(`ws://${location.host}/api/live`);
    let polling = true;
    const poll = async () => {
      while (await pause(POLL_MS).then(() => polling)) await request("state").then((state) => polling && onState(state), end);
    };
    const end = () => {
      polling = false;
      clearTimeout(watchdog);
      socket.onmessage = socket.onclose = null;
      socket.close();
      resolve();
    };
    let watchdog = setTimeout(end, SILENCE_MS);
    socket.onclose = end;
    poll();
    socket.onmessage = ({ data }) => {
      polling = false;
      clearTimeout(watchdog);
      watchdog = setTimeout(end, SILENCE_MS);
      socket.send("ok");
      onState(timed(JSON.parse(data)));
    };
  });
}

// `onStranger` resolves when it is worth trying again.
export async function follow({ onConnected, onState, onOffline, onStranger }) {
  for (;;) {
    try {
      const state = await request("state");
      clockOffsets = clockOffsets.slice(-1); // the device may have started anew
      onConnected(state);
      await stream(onState);
    } catch (error) {
      if (error.status === 401) {
        await onStranger(error.shutOut ? error.message : "");
        continue;
      }
      onOffline();
    }
    await pause(RETRY_MS);
  }
}

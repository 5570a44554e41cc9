// The link to the device. It mends itself after a restart, a pulled plug or a sleeping phone.

const SILENCE_MS = 7000; // the device sends at least every 2 s
const RETRY_MS = 1000;
const NO_CONTACT = "Får ikke kontakt med dommeren.";

class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

// Posts the body if there is one. The error's message is fit to show.
export async function request(route, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), SILENCE_MS);
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(`api/${route}`, { ...post, signal: patience.signal });
    const answer = await response.json();
    if (response.ok) return answer;
    throw new Refusal(answer.error, response.status);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(NO_CONTACT);
  } finally {
    clearTimeout(timer);
  }
}

// Resolves when the socket closes or falls silent.
function stream(onState) {
  return new Promise((resolve) => {
    const socket = new WebSocket(`ws://${location.host}/api/live`);
    const end = () => {
      clearTimeout(watchdog);
      socket.onmessage = socket.onclose = null;
      socket.close();
      resolve();
    };
    let watchdog = setTimeout(end, SILENCE_MS);
    socket.onclose = end;
    socket.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(end, SILENCE_MS);
      socket.send("ok");
      onState(JSON.parse(data));
    };
  });
}

// `onStranger` resolves when it is worth trying again.
export async function follow({ onState, onOffline, onStranger }) {
  for (;;) {
    try {
      onState(await request("state"));
      await stream(onState);
    } catch (error) {
      if (error.status === 401) {
        await onStranger();
        continue;
      }
      onOffline();
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

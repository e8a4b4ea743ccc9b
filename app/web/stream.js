// Keeps this tab in touch with the server: beside any number of other tabs, and across restarts.

const EVENTS = ["hello", "scanning", "scanned", "scan-failed", "compared", "reload", "bye"];
const RETRY_MILLISECONDS = 1000;

// A browser allows one server six connections. So one tab holds the stream, and passes each event on to the others.
// The tab that was shown last takes it over, since a hidden one may be frozen. Gives "bye" or "error" when it ends.
function listen(onEvent) {
  const token = new URLSearchParams(location.search).get("token");
  const tabs = new BroadcastChannel(token);
  let leave = () => {};
  let latest = 0;
  return new Promise((ended) => {
    const hear = ({ type, data }) => {
      if (type !== "bye" && type !== "error") {
        const { serial } = JSON.parse(data);
        if (serial < latest) return; // during a handover, two tabs pass events on
        latest = serial;
        return onEvent({ type, data });
      }
      leave();
      tabs.close();
      document.onvisibilitychange = null;
      ended(type);
    };
    const pass = ({ type, data }) => (tabs.postMessage({ type, data }), hear({ type, data }));
    const queue = (steal) => {
      leave();
      const left = new AbortController();
      leave = () => left.abort();
      const hold = () =>
        new Promise((release) => {
          if (left.signal.aborted) return release();
          const stream = new EventSource(`/events${location.search}`);
          for (const name of [...EVENTS, "error"]) stream.addEventListener(name, pass);
          left.signal.onabort = () => release(stream.close());
        });
      const options = steal ? { steal } : { signal: left.signal };
      navigator.locks.request(token.slice(0, 8), options, hold).catch(() => left.signal.aborted || queue(false));
    };
    tabs.onmessage = (message) => hear(message.data);
    document.onvisibilitychange = () => document.hidden || queue(true);
    queue(true);
  });
}

// As server.py works it out. The secret is never sent: another program may have the port by now.
async function tokenFor(start) {
  const bytes = (text) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(SECRET), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = await crypto.subtle.sign("HMAC", key, bytes(`${location.port || 80} ${start}`));
  return [...new Uint8Array(signed)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Waits until this project is served here again, and takes its new token.
async function rejoin() {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, RETRY_MILLISECONDS));
    try {
      const challenge = (await fetch("/", { method: "HEAD" })).headers.get("WWW-Authenticate");
      const query = `?token=${await tokenFor(challenge.match(/realm="(.*)"/)[1])}`;
      if ((await fetch(`/events${query}`, { method: "HEAD" })).ok) return history.replaceState(null, "", query + location.hash);
    } catch {
      // Nothing of ours is there yet.
    }
  }
}

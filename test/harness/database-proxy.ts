import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** Stands between one server and the test database, so that a test can break the link and nobody else's. */
export async function databaseProxy(databaseUrl) {
  const target = new URL(databaseUrl);
  const links = new Set<{ sockets; silent }>();
  let mode = "up";
  let onCommit;

  const proxy = createServer((near) => {
    near.on("error", () => near.destroy());
    if (mode === "down") return near.resetAndDestroy();
    const far = connect(Number(target.port || 5432), target.hostname);
    const link = { sockets: [near, far], silent: mode === "silent" };
    links.add(link);
    for (const [from, to] of [link.sockets, [far, near]]) {
      from.setNoDelay().on("error", () => from.destroy());
      from.on("data", (bytes) => link.silent || to.write(bytes));
      from.on("close", () => (from === near || !link.silent) && to.end());
    }
    near.on("data", (bytes) => onCommit?.(bytes, link));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  function cut() {
    for (const { sockets } of links) for (const socket of sockets) socket.destroy();
    links.clear();
  }
  function silence() {
    for (const link of links) link.silent = true;
  }
  onTestFinished(() => {
    cut();
    proxy.close();
  });

  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${proxy.address().port}` }).href,
    cut,
    /** The open connections carry nothing more, and new ones work: a failover, or a firewall that forgot them. */
    silenceOpenConnections: silence,
    /** `down` refuses connections, and `silent` takes them and answers nothing. */
    set(next: "up" | "down" | "silent") {
      mode = next;
      if (mode === "down") cut();
      if (mode === "silent") silence();
    },
    /** The commit of the next transaction that holds `text` reaches the database, and its answer is lost. */
    loseAnswerToCommitOf(text) {
      let marked;
      onCommit = (bytes, link) => {
        if (bytes.includes(text)) marked = link;
        if (link !== marked || !bytes.includes("commit\0")) return;
        onCommit = undefined;
        link.silent = true;
        link.sockets[1].once("data", () => link.sockets[0].destroy());
      };
    },
  };
}

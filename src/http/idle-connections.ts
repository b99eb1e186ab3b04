import type { Server } from "node:http";
import type { Socket } from "node:net";

/**
 * Returns the function that closes every connection with no call under way. Node's own leaves those that have sent
 * nothing yet, which browsers and clients open ahead of need.
 */
export function watchConnections(server: Server): () => void {
  const open = new Set<Socket>();
  server.on("connection", (socket) => {
    open.add(socket);
    socket.once("close", () => open.delete(socket));
  });
  return () => {
    server.closeIdleConnections();
    for (const socket of open) if (socket.bytesRead === 0) socket.destroy();
  };
}

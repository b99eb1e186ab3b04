import type { Duplex } from "node:stream";
import { DefaultDeserializer, DefaultSerializer } from "node:v8";
import { present } from "../errors.js";

const LENGTH_BYTES = 4;

/** Leaves each buffer out, and writes its place in `buffers` instead. */
class Serializer extends DefaultSerializer {
  readonly buffers: Uint8Array[] = [];

  _writeHostObject(buffer: Uint8Array): void {
    this.writeUint32(this.buffers.push(buffer) - 1);
  }
}

class Deserializer extends DefaultDeserializer {
  constructor(
    serialized: Buffer,
    private readonly buffers: Buffer[],
  ) {
    super(serialized);
  }

  _readHostObject(): Buffer {
    return present(this.buffers[this.readUint32()]);
  }
}

/**
 * Carries values between two processes. Node's own channel copies a message twice in one turn of the event loop,
 * which takes tenths of a second for a large upload. Here buffers are sent as they are, and filled as they arrive.
 */
export class Channel {
  private readonly chunks: AsyncIterator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);

  constructor(private readonly pipe: Duplex) {
    this.chunks = pipe[Symbol.asyncIterator]();
    // `receive` fails with the same error.
    pipe.on("error", () => {});
  }

  /** Sends nothing, and says so, if the value is over `most` bytes without its buffers. Those are its only typed arrays. */
  send(value: unknown, most = Number.POSITIVE_INFINITY): boolean {
    const serializer = new Serializer();
    serializer.writeHeader();
    serializer.writeValue(value);
    const parts = [serializer.releaseBuffer(), ...serializer.buffers];
    if (present(parts[0]).length > most) return false;
    this.pipe.cork();
    this.pipe.write(new Uint8Array(Uint32Array.from([parts.length, ...parts.map(({ length }) => length)]).buffer));
    for (const part of parts) this.pipe.write(part);
    this.pipe.uncork();
    return true;
  }

  /** Rejects if the other process has gone. */
  async receive(): Promise<unknown> {
    const [count = 0] = await this.readLengths(1);
    const parts: Buffer[] = [];
    for (const length of await this.readLengths(count)) parts.push(await this.read(length));
    const deserializer = new Deserializer(present(parts.shift()), parts);
    deserializer.readHeader();
    return deserializer.readValue();
  }

  private async readLengths(count: number): Promise<Uint32Array> {
    return new Uint32Array((await this.read(count * LENGTH_BYTES)).buffer);
  }

  private async read(length: number): Promise<Buffer> {
    const buffer = Buffer.allocUnsafeSlow(length);
    for (let filled = 0; filled < length; ) {
      if (this.unread.length === 0) {
        const { done, value } = await this.chunks.next();
        if (done) throw new Error("The other process has gone");
        this.unread = value;
      }
      const copied = this.unread.copy(buffer, filled);
      this.unread = this.unread.subarray(copied);
      filled += copied;
    }
    return buffer;
  }
}

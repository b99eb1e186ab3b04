import { closeSync, openSync, writeSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { MIB } from "../../base/limits.js";
import { storable } from "../../base/text.js";

/** Of each program's output, the log has the start and the end. */
const START_BYTES = 4 * MIB;
const END_BYTES = 256 * 1024;
const TAIL_CHARACTERS = 6000;

const TOKEN = /spy_(ws_)?[0-9a-f]{8,}/g;
/** What could be the first part of a token whose rest is in the next chunk. */
const OPEN_TOKEN = /s(p(y(_\w{0,60})?)?)?$/;

const withoutTokens = (text: string): string => text.replace(TOKEN, "spy_[hidden]");

/** One attempt's log file. */
export class Log {
  private readonly file: number;

  constructor(readonly path: string) {
    this.file = openSync(path, "a", 0o600);
  }

  line(text: string): void {
    writeSync(this.file, `\n== ${new Date().toISOString()} ${withoutTokens(text)}\n`);
  }

  /** Takes one program's output in bounded memory. `end` gives its last lines. */
  capture(): { add(chunk: Buffer): void; end(): string } {
    // Latin-1 keeps each byte as it is, wherever a chunk cuts a character.
    const write = (bytes: string): number => writeSync(this.file, Buffer.from(withoutTokens(bytes), "latin1"));
    const last: Buffer[] = [];
    let total = 0;
    let written = 0;
    let kept = 0;
    let heldBack = "";
    return {
      add(chunk) {
        total += chunk.length;
        kept += chunk.length;
        last.push(chunk);
        while (last[0] && kept - last[0].length >= END_BYTES) kept -= last.shift()?.length ?? 0;
        if (written >= START_BYTES) return;
        written = total;
        const bytes = heldBack + chunk.toString("latin1");
        heldBack = OPEN_TOKEN.exec(bytes.slice(-70))?.[0] ?? "";
        write(bytes.slice(0, bytes.length - heldBack.length));
      },
      end() {
        const end = Buffer.concat(last);
        const leftOut = total - written - kept;
        const rest = end.subarray(Math.max(0, -leftOut)).toString("latin1");
        write(heldBack + (leftOut > 0 ? `\n[${leftOut} bytes are left out]\n` : "") + rest);
        return storable(withoutTokens(stripVTControlCharacters(end.toString())).slice(-TAIL_CHARACTERS));
      },
    };
  }

  close(): void {
    closeSync(this.file);
  }
}

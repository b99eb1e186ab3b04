// Leases end by the server's clock, and the browser's may be wrong.

/** A Date header counts whole seconds and arrives late, so a smaller difference says nothing. */
export const TOLERANCE_MS = 3000;

let skew = 0;

export function setClockBy(response: Response): void {
  const difference = Date.parse(response.headers.get("date") ?? "") - Date.now();
  skew = Math.abs(difference) > TOLERANCE_MS ? difference : 0;
}

export function serverNow(): number {
  return Date.now() + skew;
}

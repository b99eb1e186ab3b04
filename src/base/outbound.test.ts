// The rule as a function. Nothing here opens a connection.
import { expect, it } from "vitest";
import { isPublicAddress, problemWithHost } from "./outbound.js";

it("takes only addresses of the public internet", () => {
  const open = ["1.1.1.1", "172.32.0.1", "100.128.0.1", "2606:4700::1111"];
  const closed = [
    "0.0.0.0",
    "127.8.9.1",
    "10.0.0.1",
    "172.31.255.255",
    "192.168.1.1",
    "169.254.1.1",
    "100.64.0.1",
    "192.0.0.1",
    "198.18.0.1",
    "224.0.0.1",
    "240.0.0.1",
    "255.255.255.255",
    "::",
    "::1",
    "fe80::1",
    "fec0::1",
    "fd00::1",
    "ff02::1",
    "2001:db8::1",
    // IPv4 inside IPv6
    "::ffff:10.0.0.1",
    "::a00:1",
    "64:ff9b::a00:1",
    "2002:a00:1::",
    "2001::1",
  ];
  expect([...open, ...closed].filter(isPublicAddress)).toEqual(open);
});

it.each(["127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "[::ffff:127.0.0.1]"])("sees through %s", (host) => {
  expect(problemWithHost(new URL(`http://${host}/`), [])?.message).toContain("not a public address");
});

it("lets through the hosts that the operator lists, and no other", () => {
  const problemWith = (host) => problemWithHost(new URL(`http://${host}:8065/`), ["10.0.0.1", "[::1]"]);
  expect(["10.0.0.1", "[::1]", "10.0.0.10"].filter(problemWith)).toEqual(["10.0.0.10"]);
});

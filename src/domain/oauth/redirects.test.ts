import { expect, it } from "vitest";
import { destinationOf, isAllowedRedirect, matchesRedirect } from "./redirects.js";

it("allows https, loopback and apps' schemes", () => {
  const allowed = [
    "https://a.example/cb?x=1",
    "http://localhost/cb",
    "http://[::1]:80",
    "cursor://a/cb",
    "com.example.app:/cb",
  ];
  const refused = [
    "http://a.example/cb",
    "http://localhost.a.example/",
    "http://localhost:80@a.example/",
    "https://a@b.example/",
    "javascript:alert(1)",
    "data:text/html,a",
    "file:///a",
    "https://a.example/#b",
    "https://a.example/\0",
    "/cb",
  ];
  expect([...allowed, ...refused].filter(isAllowedRedirect)).toEqual(allowed);
});

it("matches exactly, but for the port on loopback", () => {
  const registered = ["https://a.example/cb", "http://127.0.0.1:3000/cb"];
  const matching = ["https://a.example/cb", "http://127.0.0.1:4111/cb", "http://127.0.0.1/cb"];
  const others = [
    "https://a.example:444/cb",
    "https://a.example/cb/",
    "https://a.example/cb?x",
    "http://localhost:3000/cb",
  ];
  expect([...matching, ...others].filter((uri) => matchesRedirect(uri, registered))).toEqual(matching);
});

it("never shows an app's address as if it were a site's", () => {
  expect(destinationOf("com.other.app://a.example/cb").returnsTo).toBe("com.other.app://a.example");
});

import { expect, test } from "vitest";
import { asFolder, likeliestFolder, topFolderOf } from "./placement.js";

const names = ["openapi.yaml", "schemas/pet.yaml", "schemas/new.yaml"];
const under = (folder) => names.slice(0, 2).map((name) => folder + name);

test("a second version goes where the first is, and another API does not", () => {
  expect(likeliestFolder(names, under("pets/api/"), "v2/")).toBe("pets/api/");
  expect(likeliestFolder(names, under(""), "v2/")).toBe("");
  expect(likeliestFolder(names, ["orders/openapi.yaml"], "pets/")).toBe("pets/");
  expect(likeliestFolder(["openapi.yaml"], ["orders/openapi.yaml"], "pets/")).toBe("pets/");
  expect(likeliestFolder(["openapi.yaml"], ["orders/openapi.yaml"], "")).toBe("orders/");
  expect(likeliestFolder(names, [...under("a/"), ...under("b/")], "v2/")).toBe("v2/");
});

test("only a folder that holds every file is the top one", () => {
  expect([topFolderOf(under("v2/")), topFolderOf(names), topFolderOf(["a/x", "b/x"])]).toEqual(["v2/", "", ""]);
});

test("a folder may be typed in any usual way", () => {
  expect(["a/b", " /a/b/ ", "./a\\b", "", "/", "."].map(asFolder)).toEqual(["a/b/", "a/b/", "a/b/", "", "", ""]);
});

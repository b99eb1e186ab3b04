import { expect, it } from "vitest";
import { useGitea } from "./gitea.js";

const gitea = useGitea();

it("starts a Gitea in which a user can be made", async () => {
  await gitea.addUser("reviewer");
  expect(await gitea.api("GET", "/user", undefined, "reviewer")).toMatchObject({ email: "reviewer@example.com" });
});

// The command as its users get it: from a git repository, and run outside the checkout.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { root, run, tools } from "./tools.js";

test("cargo install from a git URL gives a working command", () => {
  test.setTimeout(1_200_000);
  const temp = mkdtempSync(path.join(tmpdir(), "zooscope-install-"));
  try {
    // A repository of its own, so that changes count before they are committed.
    const repository = path.join(temp, "zooscope.git");
    run("git", ["init", "--bare", repository]);
    const git = (...args) => run("git", ["--git-dir", repository, "--work-tree", root, ...args], { cwd: root });
    git("add", "--all");
    git("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false", "commit", "--message", "test");

    // Kept between runs, so that dependencies are built once.
    const target = path.join(tools, "install");
    const source = ["--git", pathToFileURL(repository).href, "zooscope"];
    run("cargo", ["install", ...source, "--locked", "--debug", "--root", temp, "--target-dir", target], { cwd: temp });

    const zooscope = (...args) => run(path.join(temp, "bin/zooscope"), args, { cwd: temp, input: "until leader\nstatus\n", encoding: "utf8" });
    expect(zooscope("run", "-")).toContain("leader epoch 1");
    expect(zooscope("render", "-")).toContain("<svg");
  } finally {
    rmSync(temp, { recursive: true, force: true });
  }
});

//! A Chromium for the browser tests.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use which::which;
use xshell::{Shell, cmd};

use super::apt;
use crate::workspace::Workspace;

const USUAL_PLACES: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/// Returns the browser's path. The npm packages must be installed.
pub fn install(ws: &Workspace) -> Result<PathBuf> {
    if let Some(chosen) = env::var_os("CHROMIUM").filter(|value| !value.is_empty()) {
        return which(&chosen).with_context(|| format!("CHROMIUM is {chosen:?}, which is not a program"));
    }
    let sh = ws.shell()?;
    if let Some(path) = find(&sh) {
        return Ok(path);
    }
    let installed = apt::install(&sh, "chromium").or_else(|error| {
        eprintln!("Trying Playwright's own Chromium, because {error:#}");
        let playwright = ws.npm_bin("playwright");
        cmd!(sh, "{playwright} install chromium --no-shell").run()
    });
    if let (Ok(()), Some(path)) = (installed, find(&sh)) {
        return Ok(path);
    }
    let command =
        if cfg!(target_os = "macos") { "brew install --cask google-chrome" } else { "sudo apt-get install chromium" };
    bail!("the browser tests need Chromium or Chrome: run `{command}`, or set CHROMIUM to the path of one")
}

fn find(sh: &Shell) -> Option<PathBuf> {
    USUAL_PLACES.iter().find_map(|place| which(place).ok()).or_else(|| {
        let downloaded_by_playwright = "require('@playwright/test').chromium.executablePath()";
        which(cmd!(sh, "node --print {downloaded_by_playwright}").read().ok()?).ok()
    })
}

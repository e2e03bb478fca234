//! Firefox and WebKit, in which the embedding tests run too. Both are the system's own, and not Playwright's builds.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use which::which;

use super::apt;
use crate::workspace::Workspace;

pub fn firefox() -> Option<PathBuf> {
    ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"].iter().find_map(|it| which(it).ok())
}

/// WebKitGTK's own small browser, if there is also an X server to give it a screen.
pub fn webkit() -> Option<PathBuf> {
    which("Xvfb").ok()?;
    let mut architectures = fs::read_dir("/usr/lib").ok()?.flatten();
    architectures.find_map(|dir| which(dir.path().join("webkit2gtk-4.1/MiniBrowser")).ok())
}

pub fn install_firefox(ws: &Workspace) -> Result<()> {
    if firefox().is_none() {
        apt::install(&ws.shell()?, "firefox-esr").context("Firefox is missing")?;
    }
    Ok(())
}

pub fn install_webkit(ws: &Workspace) -> Result<()> {
    if webkit().is_none() {
        let sh = ws.shell()?;
        for package in ["webkit2gtk-driver", "xvfb"] {
            apt::install(&sh, package).context("WebKitGTK or Xvfb is missing")?;
        }
    }
    Ok(())
}

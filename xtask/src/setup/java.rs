//! A JDK, with Debian's ZooKeeper and Curator.

use std::path::Path;

use anyhow::{Context, Result};
use which::which;

use super::apt;
use crate::workspace::Workspace;

pub fn install(ws: &Workspace) -> Result<()> {
    if which("javac").is_err() || !Path::new("/usr/share/java/curator-recipes.jar").exists() {
        for package in ["default-jdk-headless", "libcurator-recipes-java"] {
            apt::install(&ws.shell()?, package).context("the real clients need a JDK, ZooKeeper and Curator")?;
        }
    }
    Ok(())
}

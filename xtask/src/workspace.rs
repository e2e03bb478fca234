//! Where things are.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::Shell;

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target directory, which also holds our own tools and caches.
    pub target: PathBuf,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        // Read at run time: checkouts that share a target directory also share this binary.
        let xtask = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?);
        let root = xtask.parent().context("xtask/ has no parent directory")?.to_owned();
        let target = match env::var_os("CARGO_TARGET_DIR") {
            Some(dir) => std::path::absolute(dir)?,
            None => root.join("target"),
        };
        Ok(Self { root, target })
    }

    /// A shell at the root, whose children agree with us about the target directory.
    pub fn shell(&self) -> Result<Shell> {
        let sh = Shell::new()?;
        sh.change_dir(&self.root);
        sh.set_var("CARGO_TARGET_DIR", &self.target);
        Ok(sh)
    }

    pub fn dist(&self) -> PathBuf {
        self.root.join("dist")
    }

    /// A program from one of the npm packages. Unlike `npx`, this never fetches one by name.
    pub fn npm_bin(&self, name: &str) -> PathBuf {
        self.root.join("node_modules/.bin").join(if cfg!(windows) { format!("{name}.cmd") } else { name.into() })
    }
}

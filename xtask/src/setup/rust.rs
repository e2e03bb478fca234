//! The parts of a Rust toolchain that a minimal one lacks, and the oldest toolchain that we support.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use which::which;
use xshell::{Shell, cmd};

use crate::workspace::Workspace;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// conda-forge has the wasm standard library for only some releases.
const CONDA_RUST: &str = "1.96.0";

pub fn install_linters(ws: &Workspace) -> Result<()> {
    let sh = ws.shell()?;
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(sh, "cargo {subcommand} --version").ignore_stderr().read().is_err() {
            cmd!(sh, "rustup component add {component}").run().with_context(|| format!("{component} is missing"))?;
        }
    }
    Ok(())
}

pub enum Toolchain {
    /// The one that runs `cargo xtask`.
    Current,
    Other {
        bin: PathBuf,
    },
}

impl Toolchain {
    pub fn program(&self, name: &str) -> PathBuf {
        match self {
            Self::Current => name.into(),
            Self::Other { bin } => bin.join(name),
        }
    }

    /// A shell in which this toolchain's Cargo finds its own rustc and clippy.
    pub fn shell(&self, ws: &Workspace) -> Result<Shell> {
        let sh = ws.shell()?;
        if let Self::Other { bin } = self {
            let path = env::var_os("PATH").unwrap_or_default();
            sh.set_var("PATH", env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)))?);
            sh.set_var("CARGO", self.program("cargo"));
        }
        Ok(sh)
    }

    fn is_ready(&self, sh: &Shell) -> bool {
        let rustc = self.program("rustc");
        cmd!(sh, "{rustc} --print target-libdir --target {WASM_TARGET}")
            .read()
            .is_ok_and(|dir| Path::new(&dir).exists())
    }
}

/// One that can build for the browser. It is conda-forge's where rustup cannot fetch the target.
pub fn wasm_toolchain(ws: &Workspace) -> Result<Toolchain> {
    let sh = ws.shell()?;
    let prefix = ws.target.join("xtask/conda-rust");
    let conda = Toolchain::Other { bin: prefix.join("bin") };
    if Toolchain::Current.is_ready(&sh) {
        return Ok(Toolchain::Current);
    }
    if conda.is_ready(&sh) {
        return Ok(conda);
    }
    if cmd!(sh, "rustup target add {WASM_TARGET}").run().is_ok() && Toolchain::Current.is_ready(&sh) {
        return Ok(Toolchain::Current);
    }
    ensure!(
        which("micromamba").is_ok(),
        "Rust's {WASM_TARGET} target is missing, and `rustup target add {WASM_TARGET}` did not supply it. \
         Install it the way you installed Rust, or put micromamba on PATH to have it fetched from conda-forge"
    );
    conda_create(&sh, &prefix, &[format!("rust={CONDA_RUST}"), format!("rust-std-{WASM_TARGET}={CONDA_RUST}")])?;
    Ok(conda)
}

/// The `rust-version` of `Cargo.toml`.
pub fn oldest_toolchain(ws: &Workspace) -> Result<Toolchain> {
    const VERSION: &str = env!("CARGO_PKG_RUST_VERSION");
    let sh = ws.shell()?;
    if which("micromamba").is_ok() {
        let prefix = ws.target.join(format!("xtask/conda-rust-{VERSION}"));
        if !prefix.join("bin/cargo").exists() {
            conda_create(&sh, &prefix, &[format!("rust={VERSION}")])?;
        }
        return Ok(Toolchain::Other { bin: prefix.join("bin") });
    }
    let sysroot = cmd!(sh, "rustup run --install {VERSION} rustc --print sysroot").read()?;
    Ok(Toolchain::Other { bin: Path::new(&sysroot).join("bin") })
}

fn conda_create(sh: &Shell, prefix: &Path, packages: &[String]) -> Result<()> {
    sh.remove_path(prefix)?;
    Ok(cmd!(sh, "micromamba create --yes --quiet --prefix {prefix} --override-channels -c conda-forge {packages...}")
        .run()?)
}

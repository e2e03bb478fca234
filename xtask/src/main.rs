//! The repository's chores, run as `cargo xtask`.

mod bench;
mod dist;
mod function_order;
mod import_names;
mod serve;
mod setup;
mod test;
mod wasm;
mod workspace;

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use clap::Parser;

use crate::wasm::Build;
use crate::workspace::Workspace;

/// Builds, serves and tests Zooscope. Each task first sets up what it is missing.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Write the site to dist/
    Dist {
        /// Refresh an existing dist/ with one build only, and skip wasm-opt
        #[arg(long, hide = true, value_name = "BUILD", num_args = 0..=1, default_missing_value = "app")]
        quick: Option<Build>,
    },
    /// Build the site and serve it on loopback
    Serve {
        /// The port to listen on [default: 8080, or a free one if that is taken]
        #[arg(long)]
        port: Option<u16>,
    },
    /// Build the site and the command, and run `zooscope serve` with its page
    Live {
        /// Passed on to `zooscope serve`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Run the lints and the tests, browser included
    Test {
        /// Also try real clients, real documentation sites, Firefox, WebKit, the oldest Rust, and the packages as they would be published
        #[arg(long)]
        all: bool,
    },

    /// Measure speed, memory and size against their budgets
    Bench,
    /// What playwright.config.js starts
    #[command(hide = true)]
    TestServer,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let ws = Workspace::find()?;
    match task {
        Task::Dist { quick: None } => dist::write(&ws),
        Task::Dist { quick: Some(build) } => dist::refresh(&ws, build),
        Task::Serve { port } => {
            // Before the build, so that a taken port is reported at once.
            let listener = serve::listen(port)?;
            dist::write(&ws)?;
            println!("Zooscope is at http://{}/", listener.local_addr()?);
            serve::run(listener, &ws.dist(), "")
        }
        Task::Live { arguments } => {
            dist::write(&ws)?;
            // Not through xshell, which would keep standard input from it.
            let status = Command::new(dist::build_cli(&ws)?)
                .args(["serve", "--page"])
                .arg(ws.dist())
                .args(arguments)
                .status()?;
            ensure!(status.success(), "`zooscope serve` ended with {status}");
            Ok(())
        }
        Task::Test { all } => test::run(&ws, all),
        Task::Bench => bench::run(&ws),
        Task::TestServer => test::server(&ws),
    }
}

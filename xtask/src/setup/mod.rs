//! Installs what a machine with only Rust and Node lacks. With nothing missing, each call is cheap.

mod apt;
pub mod browsers;
pub mod chromium;
pub mod java;
pub mod npm;
pub mod python;
pub mod rust;

//! Draws one moment of a simulated ensemble: the stage as SVG, and the words that go with it.
//!
//! Drawing is a pure function of a view and a time. Nothing here touches the DOM.

mod stage;
pub mod text;

pub use stage::{Stage, StageProps};

/// The colours of both themes, and the stage's styles.
pub const STYLE: &str = concat!(include_str!("theme.css"), include_str!("stage.css"));

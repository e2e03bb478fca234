//! From SVG to PNG and GIF.

use std::path::Path;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;
use resvg::tiny_skia::{Pixmap, Transform};
use zooscope_draw::picture::{Gif, PNG_SCALE};

use crate::render::fonts::Fonts;

/// How many frames are drawn side by side.
const BATCH: usize = 16;

pub struct Raster(Fonts);

impl Raster {
    pub fn new(font: Option<&Path>) -> Result<Self> {
        Fonts::load(font).map(Self)
    }

    pub fn png(&self, svg: &str) -> Result<Vec<u8>> {
        Ok(self.pixels(svg, PNG_SCALE)?.encode_png()?)
    }

    /// Shows its progress on a terminal.
    pub fn gif(&self, mut frames: impl Iterator<Item = String>, count: u32) -> Result<Vec<u8>> {
        let first = self.pixels(&frames.next().context("there is nothing to draw")?, 1.0)?;
        let (mut gif, progress) = (Gif::new((first.width(), first.height()))?, ProgressBar::new(count.into()));
        let mut batch = vec![first];
        while !batch.is_empty() {
            for pixels in batch {
                gif.add(pixels.take())?;
                progress.inc(1);
            }
            let next: Vec<String> = frames.by_ref().take(BATCH).collect();
            batch = next.par_iter().map(|svg| self.pixels(svg, 1.0)).collect::<Result<_>>()?;
        }
        progress.finish_and_clear();
        Ok(gif.finish()?)
    }

    fn pixels(&self, svg: &str, scale: f32) -> Result<Pixmap> {
        let tree = self.0.typeset(svg)?;
        // Rounded down, so that no pixel at the edge is half transparent.
        let (width, height) = ((tree.size().width() * scale) as u32, (tree.size().height() * scale) as u32);
        let mut pixels = Pixmap::new(width, height).context("the picture is too large")?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
        Ok(pixels)
    }
}

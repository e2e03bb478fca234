//! Joins frames of pixels into a GIF that loops. Each frame holds only what has changed.

use gif::{Encoder, EncodingError, Frame, Repeat};

use crate::picture::FRAME_MILLIS;

/// From 1 to 30: one pixel in so many decides the palette.
const SAMPLING: i32 = 10;

pub struct Gif {
    encoder: Encoder<Vec<u8>>,
    width: usize,
    shown: Vec<u8>,
    /// It is written once it is known how long it stands.
    last: Option<Frame<'static>>,
}

impl Gif {
    pub fn new((width, height): (u32, u32)) -> Result<Self, EncodingError> {
        let side = |pixels: u32| u16::try_from(pixels).map_err(|_| std::io::Error::other("too large for a GIF"));
        let (width, height) = (side(width)?, side(height)?);
        let mut encoder = Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        let shown = vec![0; 4 * usize::from(width) * usize::from(height)];
        Ok(Self { encoder, width: width.into(), shown, last: None })
    }

    /// Takes opaque RGBA.
    pub fn add(&mut self, pixels: Vec<u8>) -> Result<(), EncodingError> {
        if let Some(change) = self.change(&pixels) {
            self.last.replace(change).map(|last| self.encoder.write_frame(&last)).transpose()?;
        }
        self.last.iter_mut().for_each(|last| last.delay += FRAME_MILLIS as u16 / 10);
        self.shown = pixels;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, EncodingError> {
        self.last.map(|last| self.encoder.write_frame(&last)).transpose()?;
        self.encoder.into_inner()
    }

    /// The box around the pixels that differ, with the others transparent.
    fn change(&self, pixels: &[u8]) -> Option<Frame<'static>> {
        let rows: Vec<_> = pixels.chunks(4 * self.width).zip(self.shown.chunks(4 * self.width)).collect();
        let differ = |(new, old): (&[u8], &[u8])| new != old;
        let (top, bottom) = (rows.iter().copied().position(differ)?, rows.iter().copied().rposition(differ)?);
        let pairs = |y: usize| rows[y].0.chunks(4).zip(rows[y].1.chunks(4));
        let changed = || (top..=bottom).filter(|&y| differ(rows[y]));
        let left = changed().filter_map(|y| pairs(y).position(differ)).min()?;
        let right = changed().filter_map(|y| pairs(y).rposition(differ)).max()?;
        let mut patch = Vec::new();
        for (new, old) in (top..=bottom).flat_map(|y| pairs(y).take(right + 1).skip(left)) {
            patch.extend_from_slice(if new == old { &[0; 4] } else { new });
        }
        let frame = Frame::from_rgba_speed((right + 1 - left) as u16, (bottom + 1 - top) as u16, &mut patch, SAMPLING);
        Some(Frame { left: left as u16, top: top as u16, ..frame })
    }
}

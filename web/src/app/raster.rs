//! An SVG's pixels, drawn by the browser in its own fonts.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlImageElement, OffscreenCanvas, OffscreenCanvasRenderingContext2d, Url};
use zooscope_draw::text::Phrase;

use crate::browser;

pub struct Raster(OffscreenCanvas, OffscreenCanvasRenderingContext2d);

impl Raster {
    pub async fn of(svg: &str, scale: f32) -> Result<Self, Phrase> {
        let address = browser::address_of("image/svg+xml", svg.as_bytes());
        let drawn = Self::draw(&address, scale.into()).await;
        _ = Url::revoke_object_url(&address);
        drawn.map_err(|_| Phrase::ExportFailed)
    }

    async fn draw(address: &str, scale: f64) -> Result<Self, JsValue> {
        let image = HtmlImageElement::new()?;
        image.set_src(address);
        image.decode().await?;
        let (width, height) = (f64::from(image.width()) * scale, f64::from(image.height()) * scale);
        let canvas = OffscreenCanvas::new(width as u32, height as u32)?;
        let context: OffscreenCanvasRenderingContext2d =
            canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
        context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
        Ok(Self(canvas, context))
    }

    pub async fn png(&self) -> Result<Vec<u8>, Phrase> {
        let bytes = async { self.0.convert_to_blob()?.await?.unchecked_into::<Blob>().array_buffer().await };
        bytes.await.map(|bytes| Uint8Array::new(&bytes).to_vec()).map_err(|_| Phrase::ExportFailed)
    }

    /// As RGBA.
    pub fn pixels(&self) -> Result<Vec<u8>, Phrase> {
        let pixels = self.1.get_image_data(0.0, 0.0, self.0.width().into(), self.0.height().into());
        pixels.map(|pixels| pixels.data().0).map_err(|_| Phrase::ExportFailed)
    }
}

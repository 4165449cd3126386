//! A chart as a bitmap, for tools that take no SVG.

use std::sync::Arc;

use fontdb::Source;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};

use super::fonts;
use downtime_report::chart::Picture;

/// A wide chart comes out 2,160 pixels across: over 300 to the inch on a page of A4 or Letter.
const ZOOM: f32 = 3.0;

pub fn png(picture: &Picture) -> Result<Vec<u8>, String> {
    let (embedded, mut options) =
        ([dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()], Options::default());
    for file in embedded {
        options.fontdb_mut().load_font_source(Source::Binary(Arc::new(file)));
    }
    for (file, _) in fonts::borrowed(picture.svg.chars(), &embedded)? {
        options.fontdb_mut().load_font_source(Source::Binary(Arc::new(file)));
    }
    let tree = Tree::from_str(&picture.svg, &options).map_err(|error| error.to_string())?;
    let pixels = |length: f64| (length as f32 * ZOOM) as u32;
    let mut bitmap = Pixmap::new(pixels(picture.width), pixels(picture.height)).ok_or("the chart is too large")?;
    resvg::render(&tree, Transform::from_scale(ZOOM, ZOOM), &mut bitmap.as_mut());
    encode(&bitmap).map_err(|error| error.to_string())
}

/// Several times quicker than the bitmap's own encoder, and records the resolution. The chart is opaque, so its
/// premultiplied colours are the true ones.
fn encode(bitmap: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    // 300 to the inch.
    const PER_METRE: u32 = 11_811;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, bitmap.width(), bitmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: PER_METRE, yppu: PER_METRE, unit: png::Unit::Meter }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bitmap.data())?;
    writer.finish()?;
    Ok(bytes)
}

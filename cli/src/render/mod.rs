//! A scenario as a picture, drawn by the code that the page uses.

mod fonts;
mod raster;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use zooscope_core::Timeline;
use zooscope_core::scenario::{Detail, Scenario};
use zooscope_draw::Theme;
use zooscope_draw::panels::Panel;
use zooscope_draw::picture::{self, Animation, Look, Rehearsal};
use zooscope_draw::text::Language;

use crate::render::raster::Raster;

#[derive(clap::Args)]
pub struct Options {
    /// Write to this file, as .svg, .png or .gif. A .gif of the stage moves
    #[arg(short, long, value_name = "FILE", value_parser = Output::parse)]
    output: Option<Output>,
    /// Play from `mark start` to the end, in a loop, with no script
    #[arg(long, group = "form")]
    animate: bool,
    /// Set up to six key steps side by side, numbered
    #[arg(long, group = "form")]
    strip: bool,
    /// Draw the sequence diagram from `mark start` on, in place of the stage
    #[arg(long, group = "form")]
    sequence: bool,
    /// Draw or end at the moment of this `mark`, in place of the last
    #[arg(long, value_name = "MARK")]
    at: Option<String>,
    /// Add any of tree, logs, recipes, output and sequence under the stage, as in `--panels tree,output`
    #[arg(long, value_name = "NAMES", conflicts_with = "sequence", value_parser = Panel::named)]
    panels: Option<Panels>,
    /// Show client, plain or protocol, in place of the scenario's own level
    #[arg(long, value_name = "LEVEL", value_parser = Detail::parse)]
    detail: Option<Detail>,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    theme: Colours,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    lang: Words,
    /// The room for one stage. A crowded drawing takes more [default: 760, or 600 in a strip]
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u16).range(300..=4000))]
    width: Option<u16>,
    /// The stage's height, without its caption [default: suits the width]
    #[arg(long, value_name = "PX", conflicts_with = "sequence", value_parser = clap::value_parser!(u16).range(200..=4000))]
    height: Option<u16>,
    /// Set a .png's or .gif's text in this font, where the system lacks one
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
}

/// One value of `--panels`. Clap would take a plain `Vec` for several.
type Panels = Vec<Panel>;

#[derive(Clone)]
struct Output(PathBuf, Format);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Svg,
    Png,
    Gif,
}

impl Output {
    fn parse(name: &str) -> Result<Self> {
        let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy();
        let format = Format::from_str(&extension, true).ok().context("the name must end in .svg, .png or .gif")?;
        Ok(Self(name.into(), format))
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Colours {
    #[default]
    Light,
    Dark,
    /// That of the page that shows the SVG
    Auto,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Words {
    #[default]
    En,
    #[value(alias = "zh-cn")]
    Zh,
}

impl Options {
    fn look(&self) -> Look {
        let mut look =
            Look::of_width(self.width.map_or(if self.strip { picture::STRIP_WIDTH } else { 760.0 }, f64::from));
        look.size.1 = self.height.map_or(look.size.1, f64::from);
        look.language = match self.lang {
            Words::En => Language::English,
            Words::Zh => Language::Chinese,
        };
        look.theme = match self.theme {
            Colours::Light => Some(Theme::Light),
            Colours::Dark => Some(Theme::Dark),
            Colours::Auto => None,
        };
        Look { detail: self.detail, panels: self.panels.clone().unwrap_or_default(), ..look }
    }
}

/// To the output file, or else to standard output.
pub fn write(scenario: Scenario, options: &Options) -> Result<()> {
    let Some(Output(file, format)) = &options.output else {
        crate::print(&svg(scenario, options)?);
        return Ok(());
    };
    let is_auto = matches!(options.theme, Colours::Auto);
    ensure!(*format == Format::Svg || !is_auto, "only an SVG can follow its page's theme; choose light or dark");
    let raster = || Raster::new(options.font.as_deref());
    let bytes = match format {
        Format::Svg => svg(scenario, options)?.into_bytes(),
        Format::Png if options.animate => bail!("a .png stands still; write an .svg or a .gif, or leave out --animate"),
        Format::Png => raster()?.png(&svg(scenario, options)?)?,
        Format::Gif if options.strip || options.sequence => raster()?.gif([svg(scenario, options)?].into_iter(), 1)?,
        Format::Gif => {
            let mut film = Rehearsal::new(Timeline::new(scenario), options.at.as_deref(), &options.look())?.finish()?;
            let frames = film.progress().1;
            raster()?.gif(std::iter::from_fn(|| film.next_svg()), frames)?
        }
    };
    fs::write(file, bytes).with_context(|| format!("cannot write {}", file.display()))
}

fn svg(scenario: Scenario, options: &Options) -> Result<String> {
    let (mut timeline, at, look) = (Timeline::new(scenario), options.at.as_deref(), options.look());
    if options.animate {
        return Ok(Animation::new(Rehearsal::new(timeline, at, &look)?.finish()?).finish());
    }
    if options.strip {
        return Ok(picture::strip(&mut timeline, at, &look)?);
    }
    picture::seek(&mut timeline, at)?;
    Ok(if options.sequence { picture::diagram(&timeline, &look)? } else { picture::still(&timeline, &look) })
}

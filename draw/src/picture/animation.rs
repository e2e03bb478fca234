//! Joins a film's frames into one SVG that moves by SMIL, which runs in an `<img>`.
//!
//! Whatever several frames have in common is written once, with the times at which it shows.
//! A message is written once too, with the places that it passes.

use std::collections::BTreeMap;
use std::ops::Range;

use html_escape::encode_text;

use crate::markup::{self, Element, Node};
use crate::picture::{FRAME_MILLIS, Film};
use crate::stage::geometry::{Point, point, px};
use crate::stage::{Messages, SERIAL};

/// How far a message may be from its true place, in pixels, for the sake of a shorter list of places.
const TOLERANCE: f64 = 3.0;
/// The film covers the ending, which is all that shows where nothing may move or nothing can.
const AT_REST: &str = "@media (prefers-reduced-motion: reduce), print { .film { display: none; } }";

pub struct Animation {
    film: Film,
    layer: Layer,
}

/// The children of a group, over all frames, by their place among them and their markup.
#[derive(Default)]
struct Layer(BTreeMap<(usize, String), Part>);

struct Part {
    /// Without its children if it is a group, and without its place if it is a message.
    element: Element,
    inner: Layer,
    frames: Vec<Range<u32>>,
    /// The attribute that moves, and its value in each frame.
    track: Option<(String, Vec<(u32, Point)>)>,
}

impl Animation {
    pub fn new(film: Film) -> Self {
        Self { film, layer: Layer::default() }
    }

    pub fn progress(&self) -> (u32, u32) {
        self.film.progress()
    }

    /// Takes in one more frame. Returns whether there was one.
    pub fn advance(&mut self) -> bool {
        let index = self.film.progress().0;
        self.film.next_frame(Messages::Movable).map(|frame| self.layer.add(markup::nodes(&frame), index)).is_some()
    }

    /// Takes in whatever is left.
    pub fn finish(mut self) -> String {
        while self.advance() {}
        let (clock, ending) = (Clock(self.film.progress().1), markup::write(&self.film.frame(Messages::Still)));
        let (width, height) = (px(self.film.painter.width()), self.film.painter.height());
        let (story, parts) =
            (self.film.captions.join("\n"), self.layer.write(std::slice::from_ref(&(0..clock.0)), clock));
        self.film.painter.document(&format!(
            "<desc>{story}</desc><style>{AT_REST}</style>{ending}\
             <g class=\"film\"><g display=\"none\"><set attributeName=\"display\" to=\"inline\"/>\
             <rect class=\"paper\" width=\"{width}\" height=\"{height}\"/>{parts}\
             <rect class=\"elapsed\" y=\"{top}\" height=\"3\"><animate attributeName=\"width\" values=\"0;{width}\" {looping}/></rect>\
             </g></g>",
            story = encode_text(&story),
            top = px(height - 3.0),
            height = px(height),
            looping = clock.looping(),
        ))
    }
}

impl Layer {
    fn add(&mut self, nodes: Vec<Node>, frame: u32) {
        for (index, node) in nodes.into_iter().enumerate() {
            let Node::Element(mut element) = node else { continue };
            // Nothing inside a picture reaches a screen reader.
            element.attributes.retain(|(name, _)| name != "role" && name != "aria-label");
            let mut take = |name: &str| {
                let index = element.attributes.iter().position(|attribute| attribute.0 == name)?;
                Some(element.attributes.remove(index))
            };
            let serial = take(SERIAL).map(|serial| serial.1);
            let place = serial.as_ref().and_then(|_| take("transform").or_else(|| take("stroke-dasharray")));
            let is_group = element.tag == "g" && serial.is_none();
            let children = if is_group { std::mem::take(&mut element.children) } else { Vec::new() };
            let markup = Node::Element(element.clone()).markup();
            let key = serial.map_or((index, markup.clone()), |serial| (0, markup + &serial));
            let part = self.0.entry(key).or_insert_with(|| Part {
                element,
                inner: Self::default(),
                frames: Vec::new(),
                track: None,
            });
            match part.frames.last_mut() {
                Some(last) if last.end == frame => last.end += 1,
                _ => part.frames.push(frame..frame + 1),
            }
            if let Some((name, value)) = place {
                part.track.get_or_insert((name, Vec::new())).1.push((frame, pair_in(&value)));
            }
            part.inner.add(children, frame);
        }
    }

    /// `shown` is when the group itself shows.
    fn write(&self, shown: &[Range<u32>], clock: Clock) -> String {
        let write = |part: &Part| {
            let children: String = part.element.children.iter().map(Node::markup).collect();
            let drawing = children + &part.inner.write(&part.frames, clock);
            if part.element.tag == "g" && drawing.is_empty() {
                return drawing;
            }
            let showing = if part.frames == shown { String::new() } else { clock.showing(&part.frames) };
            let moving = part.track.as_ref().map(|(name, track)| clock.moving(name, track)).unwrap_or_default();
            part.element.around(&(drawing + &showing + &moving))
        };
        self.0.values().map(write).collect()
    }
}

/// The two numbers of `translate(1 2)` or of `1 2`.
fn pair_in(value: &str) -> Point {
    let mut numbers = value.split(['(', ' ', ')']).filter_map(|word| word.parse().ok());
    point(numbers.next().unwrap_or_default(), numbers.next().unwrap_or_default())
}

/// How many frames the loop has.
#[derive(Clone, Copy)]
struct Clock(u32);

impl Clock {
    fn looping(self) -> String {
        format!("dur=\"{}ms\" repeatCount=\"indefinite\"", self.0 * FRAME_MILLIS)
    }

    fn timing(self, keys: &[(u32, String)]) -> String {
        let time = |frame: u32| match frame * 10_000 / self.0 {
            0 => "0".to_owned(),
            10_000 => "1".to_owned(),
            part => format!("0.{part:04}"),
        };
        let values: Vec<&str> = keys.iter().map(|key| &*key.1).collect();
        let times: Vec<String> = keys.iter().map(|key| time(key.0)).collect();
        format!("{} values=\"{}\" keyTimes=\"{}\"", self.looping(), values.join(";"), times.join(";"))
    }

    fn showing(self, frames: &[Range<u32>]) -> String {
        let changes = frames.iter().flat_map(|frames| [(frames.start, "inline"), (frames.end, "none")]);
        let changes = (frames[0].start > 0).then_some((0, "none")).into_iter().chain(changes);
        let keys: Vec<_> = changes.filter(|key| key.0 < self.0).map(|(frame, value)| (frame, value.into())).collect();
        format!("<animate attributeName=\"display\" calcMode=\"discrete\" {}/>", self.timing(&keys))
    }

    fn moving(self, name: &str, track: &[(u32, Point)]) -> String {
        let mut keys = turning_points(track);
        // It keeps going during the last frame in which it shows.
        if let [.., before, last] = &mut keys[..] {
            *last = (last.0 + 1, before.1.towards(last.1, 1.0 + 1.0 / f64::from(last.0 - before.0)));
        }
        let (first, last) = (keys[0], keys[keys.len() - 1]);
        let (lead, tail) = ((first.0 > 0).then_some((0, first.1)), (last.0 < self.0).then_some((self.0, last.1)));
        let keys = lead.into_iter().chain(keys).chain(tail);
        let keys: Vec<_> =
            keys.map(|(frame, at)| (frame, format!("{} {}", at.x.round().max(0.0), at.y.round()))).collect();
        match name {
            "transform" => {
                format!("<animateTransform attributeName=\"transform\" type=\"translate\" {}/>", self.timing(&keys))
            }
            _ => format!("<animate attributeName=\"{name}\" {}/>", self.timing(&keys)),
        }
    }
}

/// Leaves out each place that steady motion between its neighbours would pass anyway.
fn turning_points(track: &[(u32, Point)]) -> Vec<(u32, Point)> {
    let [first, between @ .., last] = track else { return track.to_vec() };
    let error = |&(frame, at): &(u32, Point)| {
        (first.1.towards(last.1, f64::from(frame - first.0) / f64::from(last.0 - first.0)) - at).length()
    };
    let worst = between.iter().map(error).zip(1..).max_by(|a, b| a.0.total_cmp(&b.0));
    match worst.filter(|worst| worst.0 > TOLERANCE) {
        Some((_, index)) => [&turning_points(&track[..=index]), &turning_points(&track[index..])[1..]].concat(),
        None => vec![*first, *last],
    }
}

#[cfg(test)]
mod tests {
    use yew::prelude::*;

    use super::*;

    #[test]
    fn what_frames_share_is_written_once() {
        let mut layer = Layer::default();
        for (frame, word) in (0..).zip(["a", "a", "b", "a"]) {
            layer.add(markup::nodes(&html! { <g><rect /><text>{ word }</text></g> }), frame);
        }
        let markup = layer.write(std::slice::from_ref(&(0..4)), Clock(4));
        assert!(markup.starts_with("<g><rect/><text>a<animate"), "{markup}");
        assert!(markup.contains("\"inline;none;inline\" keyTimes=\"0;0.5000;0.7500\"/></text><text>b<"), "{markup}");
        assert!(markup.ends_with("\"none;inline;none\" keyTimes=\"0;0.5000;0.7500\"/></text></g>"), "{markup}");
    }

    #[test]
    fn steady_motion_needs_only_its_ends_and_turns() {
        let track: Vec<_> = (0..20).map(|frame| (frame, point(f64::from(frame.min(12)) * 10.0, 0.0))).collect();
        assert_eq!(turning_points(&track), [track[0], track[12], track[19]]);
    }
}

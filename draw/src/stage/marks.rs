//! Small signs that several cards share, and the colours that tell one candidate or client from another.

use yew::prelude::*;
use zooscope_core::{ClientId, ServerId};

use crate::stage::geometry::{Point, point};
use crate::stage::{circle, group, path, placed, text};

const HUES: [&str; 8] = ["hue1", "hue2", "hue3", "hue4", "hue5", "hue6", "hue7", "hue8"];

pub fn client_hue(client: ClientId) -> &'static str {
    HUES[client.index() % HUES.len()]
}

pub fn server_hue(server: ServerId) -> &'static str {
    HUES[[2, 0, 4, 3, 1, 5, 6, 7][server.index() % HUES.len()]]
}

pub fn initial(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).collect()
}

pub fn crown(at: Point) -> Html {
    placed("crown", at, vec![path("", "M-7 5L-8 -5L-3.5 -1L0 -7L3.5 -1L8 -5L7 5Z".into())])
}

pub fn key(at: Point) -> Html {
    let shaft = path("", "M-1 0H7M4 0V3.5M7 0V3".into());
    placed("key", at, vec![circle("coin", Point::default(), 11.0), circle("", point(-4.0, 0.0), 3.0), shaft])
}

/// A watch, struck through once it has fired.
pub fn eye(at: Point, owner: ClientId, is_used: bool) -> Html {
    let mut parts = vec![path("", "M-8 0Q0 -9 8 0Q0 9 -8 0Z".into()), circle("", Point::default(), 2.2)];
    parts.extend(is_used.then(|| path("", "M-7 6L7 -6".into())));
    placed(classes!("eye", client_hue(owner), is_used.then_some("used")), at, parts)
}

/// A place in a ballot box or a tally, and the server that is named in it.
pub fn seat(at: Point, class: &'static str, server: Option<ServerId>) -> Html {
    let name = server.map(|server| if server.0 < 10 { server.to_string() } else { server.0.to_string() });
    let parts = [Some(circle("", at, 10.0)), name.map(|name| text("", at.x, at.y + 4.0, name))];
    group(classes!("seat", class, server.map(|_| "answered")), parts.into_iter().flatten().collect())
}

//! Where everyone stands. Servers never move; a client stands by the last server that took it in.

use std::f64::consts::TAU;

use zooscope_core::{Host, ServerId};

use crate::stage::geometry::{Point, Rect, point};

pub const CLIENT_WIDTH: f64 = 132.0;
pub const CLIENT_HEIGHT: f64 = 54.0;
/// A client's box, the note under it, and a gap.
const CLIENT_PITCH: f64 = 76.0;
/// Room for a server's two lines of notes.
const NOTES_HEIGHT: f64 = 32.0;
const CARD_BAND: f64 = 104.0;
/// A timer's arc runs this far outside its server.
const ARC_ROOM: f64 = 6.0;
const MARGIN: f64 = 10.0;
/// Narrower than this, clients go in rows under the ring and not in columns beside it.
const COLUMNS_WIDTH_MIN: f64 = 640.0;
/// From a row, the line to a leader runs behind its followers. So columns are worth drawing this much smaller.
const COLUMNS_ZOOM_MAX: f64 = 1.18;

#[derive(Debug, PartialEq)]
pub struct Layout {
    pub bounds: Rect,
    pub radius: f64,
    /// There is no room for long notes.
    pub crowded: bool,
    ring: Rect,
    servers: Vec<Point>,
    clients: Vec<Point>,
}

impl Layout {
    /// `homes` is each client's server. The stage grows beyond `size`, and is drawn smaller, until all fit.
    pub fn new(size: (f64, f64), voters: usize, servers: usize, homes: &[ServerId]) -> Self {
        let (width, height) = (size.0.max(100.0), size.1.max(100.0));
        let for_columns = (COLUMNS_WIDTH_MIN + 1.0) / width;
        let mut zoom = if !homes.is_empty() && for_columns <= COLUMNS_ZOOM_MAX { for_columns.max(1.0) } else { 1.0 };
        loop {
            if let Some(layout) = Self::fit(width * zoom, height * zoom, voters, servers, homes) {
                return layout;
            }
            zoom *= 1.04;
        }
    }

    fn fit(width: f64, height: f64, voters: usize, count: usize, homes: &[ServerId]) -> Option<Self> {
        let radius = [36.0, 30.0, 26.0][usize::from(count > 6) + usize::from(count > 9)];
        let crowded = count > 9;
        let (slots, room) = slots(width, height, homes.len());

        // The ring's lowest seat is at its foot only if the count is even.
        let foot = -(TAU * (count / 2) as f64 / count as f64).cos();
        let ry = (room.height - 2.0 * (radius + NOTES_HEIGHT + MARGIN)) / (1.0 + foot).max(1.0);
        // At its largest the ring must have room for everyone, or no zoom would ever fit.
        let ry = ry.min(if count <= 3 { 170.0 } else { (26.0 * count as f64).max(230.0) });
        let rx = (room.width / 2.0 - notes_width(crowded) / 2.0).min(ry * if count <= 3 { 1.12 } else { 1.45 });
        let centre = point(width / 2.0, room.centre.y + ry * (1.0 - foot) / 2.0);
        let seat = |index: usize| {
            // Clockwise from the top: the voters from the highest id, who is likeliest to lead, then the observers.
            let angle = TAU * (if index < voters { voters - 1 - index } else { index }) as f64 / count as f64;
            if count == 2 {
                room.centre + point(angle.cos() * rx * 0.8, 0.0)
            } else {
                centre + point(angle.sin() * rx, -angle.cos() * ry)
            }
        };
        let bounds = Rect::new(point(width / 2.0, height / 2.0), width, height);
        let ring = Rect::new(centre, 2.0 * rx, 2.0 * ry);
        let mut layout =
            Self { bounds, radius, crowded, ring, servers: (0..count).map(seat).collect(), clients: Vec::new() };

        let boxes = layout.obstacles();
        let is_apart =
            |(index, a): (usize, &Rect)| boxes[..index - index % 2].iter().all(|b| !a.grown(ARC_ROOM).overlaps(*b));
        if rx < 100.0 || ry < 70.0 || slots.len() < homes.len() || !boxes.iter().enumerate().all(is_apart) {
            return None;
        }
        layout.seat_clients(slots, homes);
        Some(layout)
    }

    /// Each takes the free slot with the best line to its server: clear of others, and long enough for a label.
    fn seat_clients(&mut self, mut slots: Vec<Point>, homes: &[ServerId]) {
        for &home in homes {
            let (server, others) = (self.at(home.into()), self.obstacles());
            let cost = |slot: Point| {
                let in_the_way =
                    others.iter().filter(|other| other.centre != server && other.is_crossed_by(slot, server));
                // Lines from the far side would cross each other.
                let is_across = (slot.x - self.ring.centre.x) * (server.x - self.ring.centre.x) < -1.0;
                ((slot - server).length() - 225.0).abs()
                    + 0.4 * (slot.y - server.y).abs()
                    + 150.0 * in_the_way.count() as f64
                    + if is_across { 320.0 } else { 0.0 }
            };
            let best = (0..slots.len()).min_by_key(|&index| cost(slots[index]) as u32).unwrap_or_default();
            self.clients.push(slots.remove(best));
        }
    }

    pub fn places(&self) -> Vec<Point> {
        [&self.servers[..], &self.clients].concat()
    }

    pub fn at(&self, host: Host) -> Point {
        match host {
            Host::Server(server) => self.servers[server.index()],
            Host::Client(client) => self.clients[client.index()],
        }
    }

    /// The line between two hosts, from edge to edge.
    pub fn line(&self, from: Host, to: Host) -> (Point, Point) {
        let unit = (self.at(to) - self.at(from)).unit();
        let reach = |host| match host {
            Host::Server(_) => self.radius,
            Host::Client(_) => Rect::new(Point::default(), CLIENT_WIDTH, CLIENT_HEIGHT).reach(unit),
        };
        (self.at(from) + unit * reach(from), self.at(to) - unit * reach(to))
    }

    /// Notes go above the servers at the top of the ring, where no link crosses them.
    pub fn has_notes_above(&self, at: Point) -> bool {
        self.servers.len() > 2 && at.y < self.ring.centre.y - 0.35 * self.ring.height
    }

    /// What a label or a card must not cover: each server and its notes, then each client.
    pub fn obstacles(&self) -> Vec<Rect> {
        let mut boxes = Vec::new();
        for &at in &self.servers {
            let offset = (self.radius + 6.0 + NOTES_HEIGHT / 2.0) * if self.has_notes_above(at) { -1.0 } else { 1.0 };
            boxes.push(Rect::new(at, 2.0 * self.radius, 2.0 * self.radius));
            boxes.push(Rect::new(at + point(0.0, offset), notes_width(self.crowded), NOTES_HEIGHT - 4.0));
        }
        boxes
            .extend(self.clients.iter().map(|&at| Rect::new(at + point(0.0, 7.0), CLIENT_WIDTH, CLIENT_HEIGHT + 14.0)));
        boxes
    }

    /// Whether a line from `server` to `end` would pass through anyone else.
    pub fn is_blocked(&self, server: ServerId, end: Point) -> bool {
        let mut others = self.obstacles().into_iter().enumerate().filter(|(index, _)| index / 2 != server.index());
        others.any(|(_, other)| other.is_crossed_by(self.at(server.into()), end))
    }

    /// The free place nearest to a server, outside the ring and off the `lines` if there is one.
    pub fn place_card(&self, width: f64, height: f64, server: ServerId, lines: &[(Point, Point)]) -> Rect {
        let (anchor, obstacles) = (self.at(server.into()), self.obstacles());
        let cost = |card: &Rect| {
            let off_centre = card.centre - self.ring.centre;
            let inside = point(off_centre.x / self.ring.width, off_centre.y / self.ring.height).length() < 0.55;
            let within = |gap: f64| obstacles.iter().filter(|other| other.grown(gap).overlaps(*card)).count();
            // Where nothing is free, a tight fit is far better than a cover.
            let covered = within(9.0) + 10 * within(0.0);
            let crossed = lines.iter().filter(|line| card.is_crossed_by(line.0, line.1)).count();
            (card.centre - anchor).length() as usize + 900 * usize::from(inside) + 120 * crossed + 5000 * covered
        };
        let steps = |room: f64, size: f64| {
            (0..=((room - size - 2.0 * MARGIN) / 12.0) as u32)
                .map(move |step| MARGIN + size / 2.0 + f64::from(step) * 12.0)
        };
        let places =
            steps(self.bounds.height, height).flat_map(|y| steps(self.bounds.width, width).map(move |x| point(x, y)));
        places.map(|at| Rect::new(at, width, height)).min_by_key(cost).unwrap_or_default()
    }
}

fn notes_width(crowded: bool) -> f64 {
    if crowded { 84.0 } else { 126.0 }
}

/// Where clients can go, and the room that this leaves for the ring.
fn slots(width: f64, height: f64, clients: usize) -> (Vec<Point>, Rect) {
    let pitch = CLIENT_WIDTH + MARGIN;
    if width >= COLUMNS_WIDTH_MIN {
        let rows = ((height - MARGIN) / CLIENT_PITCH) as usize;
        let columns = clients.div_ceil(2 * rows.max(1)).max(1);
        let slot = |index: usize| {
            let x = MARGIN + CLIENT_WIDTH / 2.0 + (index / 2 / rows) as f64 * pitch;
            let y = height / 2.0 - 7.0 + ((index / 2 % rows) as f64 - (rows - 1) as f64 / 2.0) * CLIENT_PITCH;
            point(if index.is_multiple_of(2) { x } else { width - x }, y)
        };
        let room = Rect::new(point(width / 2.0, height / 2.0), width - 2.0 * (columns as f64 * pitch + 14.0), height);
        return ((0..2 * rows * columns).map(slot).collect(), room);
    }
    let across = (((width - MARGIN) / pitch) as usize).max(1);
    let rows = clients.div_ceil(across);
    let ring_height = height - rows as f64 * CLIENT_PITCH - if rows > 0 { 24.0 } else { 0.0 };
    let slot = |index: usize| {
        let y = height - (rows - index / across) as f64 * CLIENT_PITCH + CLIENT_HEIGHT / 2.0;
        point(width * ((index % across) as f64 + 0.5) / across as f64, y)
    };
    // Nor is there room beside the ring for a card.
    let ring =
        Rect::new(point(width / 2.0, (ring_height + CARD_BAND) / 2.0), width - 2.0 * MARGIN, ring_height - CARD_BAND);
    ((0..rows * across).map(slot).collect(), ring)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_stands_on_its_servers_side() {
        for width in (340..1000).step_by(20) {
            let layout = Layout::new((width.into(), 480.0), 3, 3, &[ServerId(1), ServerId(2)]);
            let (servers, clients) = (&layout.servers, &layout.clients);
            assert_eq!(servers[0].x < servers[1].x, clients[0].x < clients[1].x, "{width} wide");
        }
    }

    #[test]
    fn on_a_phone_a_card_covers_nobody() {
        for (height, voters) in (300..520).step_by(10).flat_map(|height| [(height, 3), (height, 5)]) {
            let layout = Layout::new((341.0, height.into()), voters, voters, &[ServerId(1)]);
            let card = layout.place_card(186.0, 92.0, ServerId(2), &[]);
            assert!(layout.obstacles().iter().all(|other| !other.overlaps(card)), "{voters} servers, {height} high");
        }
    }

    #[test]
    fn nobody_overlaps_or_leaves_the_stage() {
        for size in [(840.0, 470.0), (700.0, 320.0), (343.0, 380.0), (0.0, 0.0)] {
            for (servers, clients) in (1..=15).flat_map(|servers| [0, 3, 10, 64].map(|clients| (servers, clients))) {
                let homes: Vec<ServerId> = (0..clients).map(|client| ServerId(client % servers + 1)).collect();
                let layout = Layout::new(size, servers.into(), servers.into(), &homes);
                let boxes = layout.obstacles();
                for (index, &a) in boxes.iter().enumerate() {
                    let case = format!("{size:?}, {servers} servers, {clients} clients, box {index}");
                    assert!(layout.bounds.contains(a), "{case}");
                    assert!(boxes[..index].iter().all(|&b| !a.overlaps(b)), "{case}");
                }
            }
        }
    }
}

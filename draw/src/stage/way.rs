//! The way from one card to another. It goes round any card in between, or it would seem to end there.

use crate::stage::geometry::{Point, Rect, point};

/// How far from a card a way turns.
const CLEARANCE: f64 = 6.0;
/// What a turn costs, in length.
const TURN: f64 = 20.0;

/// From edge to edge, with its turns.
#[derive(Clone, Debug, PartialEq)]
pub struct Way(Vec<Point>);

impl Way {
    pub fn new(from: Rect, turns: &[Point], to: Rect) -> Self {
        let edge = |card: Rect, next: Point| {
            let unit = (next - card.centre).unit();
            card.centre + unit * card.reach(unit)
        };
        let (first, last) = (turns.first().unwrap_or(&to.centre), turns.last().unwrap_or(&from.centre));
        Self([&[edge(from, *first)], turns, &[edge(to, *last)]].concat())
    }

    pub fn legs(&self) -> impl Iterator<Item = (Point, Point)> {
        self.0.windows(2).map(|leg| (leg[0], leg[1]))
    }

    pub fn length(&self) -> f64 {
        self.legs().map(|(start, end)| (end - start).length()).sum()
    }

    /// The point this far along, and the direction there.
    pub fn at(&self, distance: f64) -> (Point, Point) {
        let (leg, left) = self.leg_at(distance);
        let unit = (self.0[leg + 1] - self.0[leg]).unit();
        (self.0[leg] + unit * left, unit)
    }

    /// An SVG path of the first `distance` of it.
    pub fn outline(&self, distance: f64) -> String {
        let passed: String = self.0[..=self.leg_at(distance).0].iter().map(|at| at.pair() + "L").collect();
        format!("M{passed}{}", self.at(distance).0.pair())
    }

    fn leg_at(&self, mut distance: f64) -> (usize, f64) {
        let last = self.0.len() - 2;
        for (leg, (start, end)) in self.legs().take(last).enumerate() {
            if distance <= (end - start).length() {
                return (leg, distance);
            }
            distance -= (end - start).length();
        }
        (last, distance)
    }
}

/// For each two `cards`, the turns of the shortest way between them that crosses no other.
pub fn turns(cards: &[Rect], bounds: Rect) -> Vec<Vec<Vec<Point>>> {
    let corners = cards.iter().map(|card| card.grown(CLEARANCE)).flat_map(|card| {
        let half = point(card.width / 2.0, card.height / 2.0);
        [half, half * -1.0, point(half.x, -half.y), point(-half.x, half.y)].map(|corner| card.centre + corner)
    });
    let corners = corners.filter(|&at| bounds.contains(Rect::new(at, 2.0 * CLEARANCE, 0.0)));
    let stops: Vec<Point> = cards.iter().map(|card| card.centre).chain(corners).collect();
    let leg = |a: usize, b: usize| {
        let mut others = cards.iter().enumerate().filter(|&(card, _)| card != a && card != b);
        let is_clear = others.all(|(_, card)| !card.grown(2.0).is_crossed_by(stops[a], stops[b]));
        (if is_clear { (stops[a] - stops[b]).length() + TURN } else { f64::INFINITY }, b)
    };
    // Floyd and Warshall's: the cost from each stop to each, and the next stop on the way.
    let all = || 0..stops.len();
    let mut best: Vec<Vec<(f64, usize)>> = all().map(|a| all().map(|b| leg(a, b)).collect()).collect();
    for corner in cards.len()..stops.len() {
        for (a, b) in all().flat_map(|a| all().map(move |b| (a, b))) {
            let cost = best[a][corner].0 + best[corner][b].0;
            if cost < best[a][b].0 {
                best[a][b] = (cost, best[a][corner].1);
            }
        }
    }
    let between = |from: usize, to: usize| {
        // Both directions take the same way.
        let (a, b) = (from.min(to), from.max(to));
        let onward = std::iter::successors(Some(best[a][b].1), |&stop| Some(best[stop][b].1));
        let mut turns: Vec<Point> = onward.take_while(|&stop| stop != b).map(|stop| stops[stop]).collect();
        if from > to {
            turns.reverse();
        }
        turns
    };
    (0..cards.len()).map(|from| (0..cards.len()).map(|to| between(from, to)).collect()).collect()
}

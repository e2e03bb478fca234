//! Points and boxes, in the stage's own units.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub centre: Point,
    pub width: f64,
    pub height: f64,
}

pub fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// A coordinate to a tenth. Rust's own float printing would add more to the download than the whole stage.
pub fn px(value: f64) -> String {
    let tenths = (value * 10.0).round() as i32;
    // Each frame needs hundreds, and `format!` would take a tenth of its time.
    let (mut text, size) = (String::with_capacity(8), tenths.unsigned_abs());
    text.extend((tenths < 0).then_some('-'));
    for place in (0..=size.max(10).ilog10()).rev() {
        text.extend((place == 0).then_some('.'));
        text.push(char::from(b'0' + (size / 10u32.pow(place) % 10) as u8));
    }
    text
}

impl Point {
    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(0.001))
    }

    /// A quarter turn clockwise.
    pub fn across(self) -> Self {
        point(-self.y, self.x)
    }

    pub fn towards(self, other: Self, fraction: f64) -> Self {
        self + (other - self) * fraction
    }

    pub fn pair(self) -> String {
        px(self.x) + " " + &px(self.y)
    }

    pub fn translate(self) -> String {
        format!("translate({})", self.pair())
    }
}

impl Rect {
    pub fn new(centre: Point, width: f64, height: f64) -> Self {
        Self { centre, width, height }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self::new(self.centre, self.width + 2.0 * margin, self.height + 2.0 * margin)
    }

    pub fn overlaps(self, other: Self) -> bool {
        let apart = self.centre - other.centre;
        apart.x.abs() * 2.0 < self.width + other.width && apart.y.abs() * 2.0 < self.height + other.height
    }

    pub fn contains(self, other: Self) -> bool {
        let apart = self.centre - other.centre;
        apart.x.abs() * 2.0 + other.width <= self.width && apart.y.abs() * 2.0 + other.height <= self.height
    }

    /// How far it is from the centre to the edge, in the direction `unit`.
    pub fn reach(self, unit: Point) -> f64 {
        (self.width / 2.0 / unit.x.abs().max(0.001)).min(self.height / 2.0 / unit.y.abs().max(0.001))
    }

    pub fn is_crossed_by(self, from: Point, to: Point) -> bool {
        // The part of the line, as fractions of it, that is within the box along one axis.
        let within = |start: f64, end: f64, size: f64| {
            let (a, b) = ((-size / 2.0 - start) / (end - start), (size / 2.0 - start) / (end - start));
            (a.min(b), a.max(b))
        };
        let (from, to) = (from - self.centre, to - self.centre);
        let (x, y) = (within(from.x, to.x, self.width), within(from.y, to.y, self.height));
        x.0.max(y.0).max(0.0) < x.1.min(y.1).min(1.0)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_coordinate_has_one_decimal() {
        assert_eq!(
            [0.0, 0.04, -0.5, 1.0, 9.96, -1234.56].map(super::px),
            ["0.0", "0.0", "-0.5", "1.0", "10.0", "-1234.6"]
        );
    }
}

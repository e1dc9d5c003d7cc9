//! Maps numbers to places along an axis, and finds round ones to label.

/// The numbers at the two ends of an axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
    /// Whether only whole numbers are labelled.
    whole: bool,
}

/// A labelled place, from 0 at the low end to 1 at the high one.
pub(super) struct Tick {
    pub place: f64,
    pub label: String,
}

impl Scale {
    /// A scale over finite bounds, which move apart if no label could tell them from each other.
    pub(super) fn new(low: f64, high: f64, logarithmic: bool) -> Self {
        let size = low.abs().max(high.abs());
        let (low, high) = match high - low > (size * 1e-14).max(1e-305) {
            true => (low, high),
            false if logarithmic => ((low / 2.0).max(5e-324), (high * 2.0).min(f64::MAX)),
            false if size < 1e-303 => (-1.0, 1.0),
            false => ((low - size / 20.0).max(f64::MIN), (high + size / 20.0).min(f64::MAX)),
        };
        Self { low, high, logarithmic, whole: false }
    }

    pub(super) fn of_indices(self) -> Self {
        Self { whole: true, ..self }
    }

    /// With a little room before and after, at the ends that are to have it.
    pub(super) fn padded(self, [before, after]: [bool; 2]) -> Self {
        const ROOM: f64 = 0.04;
        let least = if self.logarithmic { 5e-324 } else { f64::MIN };
        let low = if before { self.value(-ROOM).max(least) } else { self.low };
        let high = if after { self.value(1.0 + ROOM).min(f64::MAX) } else { self.high };
        Self { low, high, ..self }
    }

    pub(super) fn span(&self) -> f64 {
        self.high - self.low
    }

    /// A quarter keeps differences and padding from overflowing.
    fn warp(&self, value: f64) -> f64 {
        if self.logarithmic { value.log10() } else { value / 4.0 }
    }

    pub(super) fn place(&self, value: f64) -> f64 {
        let low = self.warp(self.low);
        (self.warp(value) - low) / (self.warp(self.high) - low)
    }

    fn value(&self, place: f64) -> f64 {
        let low = self.warp(self.low);
        let warped = low + place * (self.warp(self.high) - low);
        if self.logarithmic { 10f64.powf(warped) } else { warped * 4.0 }
    }

    /// At most about `most` round numbers.
    pub(super) fn ticks(&self, most: usize) -> Vec<Tick> {
        let most = most.max(3) as f64;
        let decades = self.high.log10() - self.low.log10();
        let labels = if self.logarithmic && decades >= 1.0 {
            self.powers(decades, most)
        } else {
            self.multiples(most)
        };
        let tick = |label: String| Some(Tick { place: self.place(label.parse().ok()?), label });
        let ticks = labels.into_iter().filter_map(tick);
        let ticks = ticks.filter(|tick| (-1e-9..=1.0 + 1e-9).contains(&tick.place));
        ticks.map(|tick| Tick { label: tick.label.replace('-', "−"), ..tick }).collect()
    }

    fn powers(&self, decades: f64, most: f64) -> Vec<String> {
        let (first, last) = (self.low.log10().floor() as i32, self.high.log10().ceil() as i32);
        let step = (decades / most).ceil() as i32;
        let digits: &[u8] = if 3.0 * decades <= most || decades < 2.0 { &[1, 2, 5] } else { &[1] };
        let label = |digit, power: i32| match first >= -4 && last <= 6 {
            true => format!("{:.*}", -power.min(0) as usize, f64::from(digit) * 10f64.powi(power)),
            false => format!("{digit}e{power}"),
        };
        let powers = (first..=last).filter(|power| power % step == 0);
        powers.flat_map(|power| digits.iter().map(move |&digit| label(digit, power))).collect()
    }

    fn multiples(&self, most: f64) -> Vec<String> {
        let least = (self.high / most - self.low / most).max(if self.whole { 1.0 } else { 0.0 });
        let exponent = least.log10().floor();
        let (digit, power) = match least / 10f64.powf(exponent) {
            ..=1.0 => (1, exponent as i32),
            ..=2.0 => (2, exponent as i32),
            ..=5.0 => (5, exponent as i32),
            _ => (1, exponent as i32 + 1),
        };
        let step = digit as f64 * 10f64.powf(power.into());
        let size = self.low.abs().max(self.high.abs());
        let is_plain = size >= 1e-3 && (size < 1e6 || power < 4);
        let label = |multiple: i64| {
            let value: f64 = format!("{}e{power}", multiple * digit).parse().unwrap_or(f64::NAN);
            match is_plain {
                true => format!("{value:.*}", -power.min(0) as usize),
                false if multiple == 0 => "0".to_owned(),
                false => format!("{value:e}"),
            }
        };
        ((self.low / step).floor() as i64..=(self.high / step).ceil() as i64).map(label).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_gets_round_and_distinct_labels() {
        for (low, high, logarithmic, expected) in [
            (0.0, 1.0, false, "0.0 0.2 0.4 0.6 0.8 1.0"),
            (-3.0, 240.0, false, "0 50 100 150 200"),
            (0.0, 0.0, false, "−1.0 −0.5 0.0 0.5 1.0"),
            (7.0, 7.0, false, "6.8 7.0 7.2"),
            (1e9, 1e9 + 0.02, false, "1000000000.000 1000000000.005 1000000000.010 1000000000.015"),
            (f64::MIN, f64::MAX, false, "−1e308 0 1e308"),
            (0.0, 3e-200, false, "0 1e−200 2e−200 3e−200"),
            (0.01, 100.0, true, "0.01 0.1 1 10 100"),
            (1e-300, 1e300, true, "1e−240 1e−120 1e0 1e120 1e240"),
            (3.0, 3.0, true, "2 3 4 5 6"),
        ] {
            let ticks = Scale::new(low, high, logarithmic).ticks(5);
            let labels: Vec<_> = ticks.into_iter().map(|tick| tick.label).collect();
            assert!(labels.join(" ").starts_with(expected), "{low} to {high}: {labels:?}");
        }
    }
}

//! How long to wait before reconnecting.

const FIRST_MS: f64 = 250.0;
const LONGEST_MS: f64 = 8_000.0;

/// Doubles with each failure up to a bound. `random`, from 0 to 1, spreads out the browsers
/// that lost the same server.
pub fn delay_ms(failures: u32, random: f64) -> f64 {
    let ceiling = LONGEST_MS.min(FIRST_MS * f64::from(1_u32 << failures.min(16)));
    ceiling * (0.5 + random / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_grows_with_jitter_and_stays_bounded_for_ever() {
        assert_eq!(
            [0, 1, 2].map(|failures| delay_ms(failures, 1.0)),
            [250.0, 500.0, 1000.0]
        );
        assert_eq!(
            [0.0, 1.0].map(|random| delay_ms(u32::MAX, random)),
            [4000.0, 8000.0]
        );
    }
}

//! One press, one action: telling the rest of a double click from a new press.

/// Not every browser counts taps, so a tap this soon and this near is taken for a second one.
const DOUBLE_TAP_MS: f64 = 300.0;
const DOUBLE_TAP_PIXELS: f64 = 16.0;

/// One click or tap, with `at` in pixels.
pub struct Press<Control> {
    /// What it landed on. `None` for text, a terminal or the like.
    pub control: Option<Control>,
    /// The control is made to be pressed again and again.
    pub repeats: bool,
    /// The browser's count of clicks in a row.
    pub count: i32,
    pub is_touch: bool,
    pub at: (f64, f64),
    pub time: f64,
}

/// How much of a press to act on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Act,
    /// The same control again. It may have a use for the double click itself, as a tab does.
    IgnoreClick,
    /// Something else has come under the pointer.
    IgnoreAll,
}

/// Remembers where a run of presses began, to judge the rest of it.
pub struct Presses<Control> {
    /// The last press, with the control on which its run of presses began.
    last: Option<Press<Control>>,
}

impl<Control> Default for Presses<Control> {
    fn default() -> Self {
        Self { last: None }
    }
}

impl<Control: PartialEq> Presses<Control> {
    /// Typing between two presses makes the second a new one.
    pub fn note_typing(&mut self) {
        self.last = None;
    }

    /// Call it once for each press, in order. The first of a run always acts.
    pub fn judge(&mut self, press: Press<Control>) -> Verdict {
        let Some(first) = self.last.take().filter(|last| press.follows(last)) else {
            self.last = Some(press);
            return Verdict::Act;
        };
        let verdict = match &press.control {
            control if *control != first.control => Verdict::IgnoreAll,
            Some(_) if !press.repeats => Verdict::IgnoreClick,
            _ => Verdict::Act,
        };
        self.last = Some(Press {
            control: first.control,
            ..press
        });
        verdict
    }
}

impl<Control> Press<Control> {
    fn follows(&self, last: &Self) -> bool {
        let is_near = (self.at.0 - last.at.0).hypot(self.at.1 - last.at.1) < DOUBLE_TAP_PIXELS;
        is_near && (self.count > 1 || self.is_touch && self.time - last.time < DOUBLE_TAP_MS)
    }
}

#[cfg(test)]
mod tests {
    use Verdict::*;

    use super::*;

    fn click(control: Option<&str>, count: i32) -> Press<&str> {
        Press {
            control,
            repeats: control == Some("key"),
            count,
            is_touch: false,
            at: (0.0, 0.0),
            time: 0.0,
        }
    }

    #[test]
    fn the_rest_of_a_double_click_acts_only_on_text_and_on_controls_that_repeat() {
        let second = |first, second| {
            let mut presses = Presses::default();
            assert_eq!(presses.judge(click(first, 1)), Act);
            presses.judge(click(second, 2))
        };
        assert_eq!(second(Some("create"), Some("create")), IgnoreClick);
        assert_eq!(
            [Some("run"), Some("key"), None].map(|next| second(Some("cancel"), next)),
            [IgnoreAll; 3]
        );
        assert_eq!([None, Some("key")].map(|same| second(same, same)), [Act; 2]);
    }

    #[test]
    fn taps_are_counted_by_time_and_place() {
        let mut presses = Presses::default();
        let tap = |(time, x)| {
            presses.judge(Press {
                is_touch: true,
                time,
                at: (x, 0.0),
                ..click(Some("send"), 1)
            })
        };
        assert_eq!(
            [(0.0, 0.0), (200.0, 5.0), (900.0, 5.0), (950.0, 50.0)].map(tap),
            [Act, IgnoreClick, Act, Act]
        );
    }
}

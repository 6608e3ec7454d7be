//! A browser's tabs. This is what it stores: ids and presentation, nothing from a terminal.

use protocol::{BootId, TerminalId};
use serde::{Deserialize, Serialize};

use crate::split::{Direction, Node, Placement};

/// One or more panes that are shown together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tab {
    /// Stays the same while the tab's panes come and go.
    pub key: u32,
    pub root: Node,
    pub active_pane: TerminalId,
    /// The active pane fills the tab, until another is selected or the splits change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_zoomed: bool,
}

impl Tab {
    /// The panes that show. With `only_active`, as when zoomed, that is one.
    pub fn place(&self, only_active: bool) -> Placement {
        match only_active || self.is_zoomed {
            true => Node::Pane(self.active_pane.clone()).place(),
            false => self.root.place(),
        }
    }

    /// Whether it has more than one pane.
    pub fn is_split(&self) -> bool {
        matches!(self.root, Node::Split { .. })
    }
}

/// The tabs, and which is in front. A terminal has at most one pane among them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arrangement {
    /// The server start that these terminals belong to.
    pub boot_id: BootId,
    /// Which of them are Team Terminals: those are not replaced after a restart.
    pub team_ids: Vec<TerminalId>,
    tabs: Vec<Tab>,
    active_tab: usize,
}

impl Arrangement {
    /// From left to right.
    pub fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    /// The one in front. `None` while there are no tabs.
    pub fn active_tab(&self) -> Option<&Tab> {
        self.tabs.get(self.active_tab)
    }

    /// The selected pane of the tab in front.
    pub fn active_pane(&self) -> Option<&TerminalId> {
        self.active_tab().map(|tab| &tab.active_pane)
    }

    /// The terminals of every tab, hidden ones included.
    pub fn panes(&self) -> Vec<TerminalId> {
        self.tabs.iter().flat_map(|tab| tab.root.panes()).collect()
    }

    /// The position of the tab that holds a terminal.
    pub fn tab_of(&self, id: &TerminalId) -> Option<usize> {
        self.tabs
            .iter()
            .position(|tab| tab.root.panes().iter().any(|pane| pane == id))
    }

    /// Whether the terminal has a pane in any tab.
    pub fn has(&self, id: &TerminalId) -> bool {
        self.tab_of(id).is_some()
    }

    /// Gives a terminal a tab if it has no pane, without leaving the active one.
    pub fn adopt(&mut self, id: &TerminalId) {
        if self.tab_of(id).is_none() {
            let key = self
                .tabs
                .iter()
                .map(|tab| tab.key.wrapping_add(1))
                .max()
                .unwrap_or(0);
            self.tabs.push(Tab {
                key,
                root: Node::Pane(id.clone()),
                active_pane: id.clone(),
                is_zoomed: false,
            });
        }
    }

    /// Makes the terminal's pane and tab the active ones, adding a tab if it has none.
    pub fn select(&mut self, id: &TerminalId) {
        self.adopt(id);
        if let Some(index) = self.tab_of(id) {
            self.active_tab = index;
            let tab = &mut self.tabs[index];
            tab.is_zoomed &= tab.active_pane == *id;
            tab.active_pane = id.clone();
        }
    }

    /// Selects a pane, and has it fill its tab or share it again.
    pub fn zoom(&mut self, id: &TerminalId, is_zoomed: bool) {
        if let Some(index) = self.tab_of(id) {
            self.select(id);
            self.tabs[index].is_zoomed = is_zoomed && self.tabs[index].is_split();
        }
    }

    /// Moves a terminal's tab to a position, or to the end. The same tab stays in front.
    pub fn move_tab(&mut self, id: &TerminalId, position: usize) {
        let (Some(from), Some(active)) = (self.tab_of(id), self.active_pane().cloned()) else {
            return;
        };
        let tab = self.tabs.remove(from);
        self.tabs.insert(position.min(self.tabs.len()), tab);
        self.select(&active);
    }

    /// Puts `new` next to `old`. If `old` has gone, `new` gets a tab.
    pub fn split(&mut self, old: &TerminalId, direction: Direction, new: &TerminalId) {
        self.remove(new);
        if let Some(index) = self.tab_of(old) {
            self.tabs[index].is_zoomed = false;
        }
        if let Some(node) = self.tabs.iter_mut().find_map(|tab| tab.root.find_mut(old)) {
            let sides = [old, new].map(|id| Node::Pane(id.clone())).into();
            *node = Node::Split {
                direction,
                ratio: 0.5,
                sides,
            };
        }
        self.adopt(new);
    }

    /// Moves `new` into the pane of `old`. Does nothing if `old` has none.
    pub fn replace(&mut self, old: &TerminalId, new: &TerminalId) {
        if old == new || !self.has(old) {
            return;
        }
        self.remove(new);
        for tab in &mut self.tabs {
            if let Some(node) = tab.root.find_mut(old) {
                *node = Node::Pane(new.clone());
            }
            if tab.active_pane == *old {
                tab.active_pane = new.clone();
            }
        }
    }

    /// The pane or tab before the removed one takes its place.
    pub fn remove(&mut self, id: &TerminalId) {
        let Some(index) = self.tab_of(id) else { return };
        let tab = &mut self.tabs[index];
        let position = tab
            .root
            .panes()
            .iter()
            .position(|pane| pane == id)
            .unwrap_or(0);
        match tab.root.clone().without(id) {
            Some(root) => {
                if tab.active_pane == *id {
                    tab.active_pane = root.panes().swap_remove(position.saturating_sub(1));
                }
                tab.root = root;
                tab.is_zoomed = false;
            }
            None => {
                self.tabs.remove(index);
                if self.active_tab >= index {
                    self.active_tab = self.active_tab.saturating_sub(1);
                }
            }
        }
    }

    /// As [`Node::move_divider`], in whichever tab has that divider.
    pub fn move_divider(&mut self, before: &TerminalId, ratio: f64) {
        self.tabs
            .iter_mut()
            .for_each(|tab| tab.root.move_divider(before, ratio));
    }

    /// The active pane of the tab `steps` further on, wrapping around.
    pub fn tab_after(&self, steps: isize) -> Option<&TerminalId> {
        let index =
            (self.active_tab as isize + steps).checked_rem_euclid(self.tabs.len() as isize)?;
        Some(&self.tabs[index as usize].active_pane)
    }

    /// The pane `steps` further on in the active tab, wrapping around.
    pub fn pane_after(&self, steps: isize) -> Option<TerminalId> {
        let tab = self.active_tab()?;
        let mut panes = tab.root.panes();
        let position = panes.iter().position(|pane| *pane == tab.active_pane)? as isize;
        Some(panes.swap_remove((position + steps).rem_euclid(panes.len() as isize) as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rect;

    /// Tabs: `a | (b over c)`, then `d`.
    fn example() -> Arrangement {
        let mut arrangement = Arrangement::default();
        arrangement.select(&"a".into());
        arrangement.adopt(&"d".into());
        arrangement.split(&"a".into(), Direction::Beside, &"b".into());
        arrangement.split(&"b".into(), Direction::Below, &"c".into());
        arrangement.select(&"c".into());
        arrangement
    }

    #[test]
    fn splits_share_the_room_of_the_pane_that_was_split() {
        let mut arrangement = example();
        arrangement.move_divider(&"b".into(), 0.25);
        arrangement.move_divider(&"c".into(), 7.0);
        let panes = arrangement.tabs()[0].root.place().panes;
        assert_eq!(
            panes[0].1,
            Rect {
                width: 0.25,
                ..Rect::WHOLE
            }
        );
        assert_eq!(
            panes[1].1,
            Rect {
                x: 0.25,
                y: 0.0,
                width: 0.75,
                height: 0.9
            }
        );
    }

    #[test]
    fn closing_selects_the_neighbour_and_at_last_the_next_tab() {
        let mut arrangement = example();
        for (closed, next) in [
            ("c", Some("b")),
            ("a", Some("b")),
            ("b", Some("d")),
            ("d", None),
        ] {
            arrangement.remove(&closed.into());
            assert_eq!(arrangement.active_pane().map(TerminalId::as_str), next);
        }
    }

    #[test]
    fn a_terminal_has_one_pane_even_if_it_was_adopted_first() {
        let mut arrangement = example();
        arrangement.replace(&"c".into(), &"d".into());
        assert_eq!(arrangement.panes(), ["a", "b", "d"].map(TerminalId::from));
        assert_eq!(arrangement.active_pane(), Some(&"d".into()));
    }

    #[test]
    fn a_zoom_lasts_until_another_pane_is_wanted() {
        let shown = |arrangement: &Arrangement| arrangement.tabs()[0].place(false).panes.len();
        let changes: [fn(&mut Arrangement); 3] = [
            |tabs| tabs.select(&"a".into()),
            |tabs| tabs.remove(&"b".into()),
            |tabs| tabs.split(&"b".into(), Direction::Below, &"e".into()),
        ];
        for change in changes {
            let mut arrangement = example();
            arrangement.zoom(&"b".into(), true);
            arrangement.select(&"d".into());
            arrangement.select(&"b".into());
            assert_eq!(shown(&arrangement), 1);
            change(&mut arrangement);
            assert!(shown(&arrangement) > 1);
        }
    }

    #[test]
    fn moving_a_tab_leaves_the_same_one_in_front() {
        let mut arrangement = example();
        arrangement.move_tab(&"d".into(), 0);
        assert_eq!(arrangement.tab_of(&"d".into()), Some(0));
        assert_eq!(arrangement.active_pane(), Some(&"c".into()));
        arrangement.move_tab(&"d".into(), 99);
        assert_eq!(arrangement, example());
    }

    #[test]
    fn cycling_wraps_around() {
        assert_eq!(example().tab_after(-1), Some(&"d".into()));
        assert_eq!(example().pane_after(1), Some("a".into()));
        assert_eq!(Arrangement::default().tab_after(1), None);
    }

    #[test]
    fn the_stored_form_still_opens() {
        let stored = r#"{"boot_id":"","active_tab":0,"tabs":[
            {"key":0,"active_pane":"c","root":{"split":{"direction":"beside","ratio":0.5,"sides":[{"pane":"a"},
                {"split":{"direction":"below","ratio":0.5,"sides":[{"pane":"b"},{"pane":"c"}]}}]}}},
            {"key":1,"active_pane":"d","root":{"pane":"d"}}]}"#;
        assert_eq!(
            serde_json::from_str::<Arrangement>(stored).unwrap(),
            example()
        );
    }
}

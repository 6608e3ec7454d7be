//! A browser's tabs. This is what it stores: ids and presentation, nothing from a terminal.

use serde::{Deserialize, Serialize};

use crate::split::{Direction, Node};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tab {
    /// Stays the same while the tab's panes come and go.
    pub key: u32,
    pub root: Node,
    pub active_pane: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arrangement {
    /// The server start that these terminals belong to.
    pub boot_id: String,
    /// Which of them are Team Terminals: those are not replaced after a restart.
    pub team_ids: Vec<String>,
    tabs: Vec<Tab>,
    active_tab: usize,
}

impl Arrangement {
    pub fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    pub fn active_tab(&self) -> Option<&Tab> {
        self.tabs.get(self.active_tab)
    }

    pub fn active_pane(&self) -> Option<&str> {
        self.active_tab().map(|tab| tab.active_pane.as_str())
    }

    pub fn panes(&self) -> Vec<String> {
        self.tabs.iter().flat_map(|tab| tab.root.panes()).collect()
    }

    fn tab_of(&self, id: &str) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.root.panes().iter().any(|pane| pane == id))
    }

    pub fn has(&self, id: &str) -> bool {
        self.tab_of(id).is_some()
    }

    /// Gives a terminal a tab if it has no pane, without leaving the active one.
    pub fn adopt(&mut self, id: &str) {
        if self.tab_of(id).is_none() {
            let key = self.tabs.iter().map(|tab| tab.key.wrapping_add(1)).max().unwrap_or(0);
            self.tabs.push(Tab { key, root: Node::Pane(id.into()), active_pane: id.into() });
        }
    }

    pub fn select(&mut self, id: &str) {
        self.adopt(id);
        if let Some(index) = self.tab_of(id) {
            self.active_tab = index;
            self.tabs[index].active_pane = id.into();
        }
    }

    /// Puts `new` next to `old`. If `old` has gone, `new` gets a tab.
    pub fn split(&mut self, old: &str, direction: Direction, new: &str) {
        self.remove(new);
        if let Some(node) = self.tabs.iter_mut().find_map(|tab| tab.root.find_mut(old)) {
            let sides = [old, new].map(|id| Node::Pane(id.into())).into();
            *node = Node::Split { direction, ratio: 0.5, sides };
        }
        self.adopt(new);
    }

    pub fn replace(&mut self, old: &str, new: &str) {
        if old == new || !self.has(old) {
            return;
        }
        self.remove(new);
        for tab in &mut self.tabs {
            if let Some(node) = tab.root.find_mut(old) {
                *node = Node::Pane(new.into());
            }
            if tab.active_pane == old {
                tab.active_pane = new.into();
            }
        }
    }

    /// The pane or tab before the removed one takes its place.
    pub fn remove(&mut self, id: &str) {
        let Some(index) = self.tab_of(id) else { return };
        let tab = &mut self.tabs[index];
        let position = tab.root.panes().iter().position(|pane| pane == id).unwrap_or(0);
        match tab.root.clone().without(id) {
            Some(root) => {
                if tab.active_pane == id {
                    tab.active_pane = root.panes().swap_remove(position.saturating_sub(1));
                }
                tab.root = root;
            }
            None => {
                self.tabs.remove(index);
                if self.active_tab >= index {
                    self.active_tab = self.active_tab.saturating_sub(1);
                }
            }
        }
    }

    pub fn move_divider(&mut self, before: &str, ratio: f64) {
        self.tabs.iter_mut().for_each(|tab| tab.root.move_divider(before, ratio));
    }

    /// The active pane of the tab `steps` further on, wrapping around.
    pub fn tab_after(&self, steps: isize) -> Option<&str> {
        let index =
            (self.active_tab as isize + steps).checked_rem_euclid(self.tabs.len() as isize)?;
        Some(&self.tabs[index as usize].active_pane)
    }

    /// The pane `steps` further on in the active tab, wrapping around.
    pub fn pane_after(&self, steps: isize) -> Option<String> {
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
        arrangement.select("a");
        arrangement.adopt("d");
        arrangement.split("a", Direction::Beside, "b");
        arrangement.split("b", Direction::Below, "c");
        arrangement.select("c");
        arrangement
    }

    #[test]
    fn splits_share_the_room_of_the_pane_that_was_split() {
        let mut arrangement = example();
        arrangement.move_divider("b", 0.25);
        arrangement.move_divider("c", 7.0);
        let panes = arrangement.tabs()[0].root.place().panes;
        assert_eq!(panes[0].1, Rect { width: 0.25, ..Rect::WHOLE });
        assert_eq!(panes[1].1, Rect { x: 0.25, y: 0.0, width: 0.75, height: 0.9 });
    }

    #[test]
    fn closing_selects_the_neighbour_and_at_last_the_next_tab() {
        let mut arrangement = example();
        for (closed, next) in [("c", Some("b")), ("a", Some("b")), ("b", Some("d")), ("d", None)] {
            arrangement.remove(closed);
            assert_eq!(arrangement.active_pane(), next);
        }
    }

    #[test]
    fn a_terminal_has_one_pane_even_if_it_was_adopted_first() {
        let mut arrangement = example();
        arrangement.replace("c", "d");
        assert_eq!(arrangement.panes(), ["a", "b", "d"]);
        assert_eq!(arrangement.active_pane(), Some("d"));
    }

    #[test]
    fn cycling_wraps_around() {
        assert_eq!(example().tab_after(-1), Some("d"));
        assert_eq!(example().pane_after(1).as_deref(), Some("a"));
        assert_eq!(Arrangement::default().tab_after(1), None);
    }

    #[test]
    fn the_stored_form_still_opens() {
        let stored = r#"{"boot_id":"","active_tab":0,"tabs":[
            {"key":0,"active_pane":"c","root":{"split":{"direction":"beside","ratio":0.5,"sides":[{"pane":"a"},
                {"split":{"direction":"below","ratio":0.5,"sides":[{"pane":"b"},{"pane":"c"}]}}]}}},
            {"key":1,"active_pane":"d","root":{"pane":"d"}}]}"#;
        assert_eq!(serde_json::from_str::<Arrangement>(stored).unwrap(), example());
    }
}
